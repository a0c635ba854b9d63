"""An explanation's schemas, and who writes and checks it."""

from iris_wot.jobs.explanation.auditor import Examiner as Auditor
from iris_wot.jobs.explanation.author import Explainer as Author
from iris_wot.jobs.explanation.inquiry import Inquiry as ParsedQuery
from iris_wot.reports.dossier.parts import Content

__all__ = ["Auditor", "Author", "Content", "ParsedQuery"]
