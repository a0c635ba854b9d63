"""As for any dossier."""

from iris_wot.specialists.dossier.evidence import Evidence

__all__ = ["Evidence"]
