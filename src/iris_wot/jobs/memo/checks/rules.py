"""The named rules that a memo's findings cite."""

from iris_wot.reports.compliance import rules as common
from iris_wot.reports.compliance.rules import Rule

ASSESSMENT = Rule("deal-recomputes", "blocker", "The assessment equals its recomputation from the deal.", False)
VERDICT = Rule("verdict-follows-policy", "blocker", "The verdict is the policy's, and the summary gives it.")
BREACH = Rule("breach-stated", "blocker", "The summary gives each breach, its value, and whether it is severe.")
REMEDY = Rule("remedy-cures", "blocker", "Each breach has a condition that cures it when applied.")
KYC = Rule("kyc-stated", "blocker", "Each KYC finding is given with its owner, percentage and status.")
FAIR = Rule("fair-presentation", "blocker", "A reader comes away with a true picture of the deal's risks.")

_OF_WAREHOUSE = (common.TOTALS, common.ROWS, common.SMALL_CELLS, common.PRIVATE_DATA, common.PREMISE, common.BREACH)
_OWN = (ASSESSMENT, VERDICT, BREACH, REMEDY, KYC, FAIR)
RULES = {rule.name: rule for rule in (*_OWN, *common.RULES.values()) if rule not in _OF_WAREHOUSE}

#: The summary names this many KYC findings. With more, it gives their number, and the red flags name them.
NAMED_FINDINGS = 10
