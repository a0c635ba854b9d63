"""As for any dossier."""

from iris_wot.jobs.dossier.charts import briefing, render_report, rules

__all__ = ["briefing", "render_report", "rules"]
