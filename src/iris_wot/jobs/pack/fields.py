"""A pack's schemas, and who writes and checks it."""

from iris_wot.jobs.pack.agenda import Agenda as ParsedQuery
from iris_wot.jobs.pack.auditor import Scrutineer as Auditor
from iris_wot.jobs.pack.author import Secretary as Author
from iris_wot.reports.dossier.parts import Content

__all__ = ["Auditor", "Author", "Content", "ParsedQuery"]
