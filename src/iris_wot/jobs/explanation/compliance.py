"""As for any dossier."""

from iris_wot.jobs.dossier.compliance import briefing, rules, submit_review

__all__ = ["briefing", "rules", "submit_review"]
