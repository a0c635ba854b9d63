"""As for any dossier."""

from iris_wot.jobs.dossier.generate import briefing, derive_figure, rules, submit_report

__all__ = ["briefing", "derive_figure", "rules", "submit_report"]
