"""What a banking report adds to its bundle, and how it is audited there with no home, server or network."""

import json
from collections.abc import Mapping
from typing import Any

from iris_wot.hive.bundle.evidence import Audit, Evidence
from iris_wot.jobs.evidence import Evidence as RunEvidence


class BankingEvidence(Evidence):
    def files(self, bag: Mapping[str, Any]) -> dict[str, bytes]:
        # JSON has no line breaks, so no value can end its comment.
        parts = (f"-- parameters: {json.dumps(s.parameters)}\n{s.sql};\n" for s in RunEvidence(bag).statements)
        return {"queries.sql": "\n".join(parts).encode()}

    def audit(self, bag: Mapping[str, Any]) -> Audit:
        evidence = RunEvidence(bag)
        failed = [] if bag["compliance_result"]["status"] == "pass" else ["Compliance did not pass the report."]
        return Audit((*evidence.faults(), *failed), evidence.figure_count, evidence.caveats())
