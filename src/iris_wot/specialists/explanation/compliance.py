"""As for any dossier."""

from iris_wot.specialists.dossier.compliance import briefing, rules, submit_review

__all__ = ["briefing", "rules", "submit_review"]
