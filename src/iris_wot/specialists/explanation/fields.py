"""An explanation's schemas, and who writes and checks it."""

from iris_wot.reports.dossier.parts import Content
from iris_wot.reports.explanation.auditor import Examiner as Auditor
from iris_wot.reports.explanation.author import Explainer as Author
from iris_wot.reports.explanation.inquiry import Inquiry as ParsedQuery

__all__ = ["Auditor", "Author", "Content", "ParsedQuery"]
