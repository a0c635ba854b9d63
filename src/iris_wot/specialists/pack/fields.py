"""A pack's schemas, and who writes and checks it."""

from iris_wot.reports.dossier.parts import Content
from iris_wot.reports.pack.agenda import Agenda as ParsedQuery
from iris_wot.reports.pack.auditor import Scrutineer as Auditor
from iris_wot.reports.pack.author import Secretary as Author

__all__ = ["Auditor", "Author", "Content", "ParsedQuery"]
