"""As for any dossier."""

from iris_wot.jobs.dossier.evidence import Evidence

__all__ = ["Evidence"]
