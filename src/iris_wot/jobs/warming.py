"""What a host's first report would wait for, done while the server starts."""

from importlib import import_module

from iris_wot.jobs.registry import JOBS, job_class
from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.names import places
from iris_wot.questions.grammar import QUESTIONS
from iris_wot.reports.document.templates import template

_MEMBERS = ("recognising", "fetch", "generate", "charts", "compliance")


def warm() -> None:
    for member in _MEMBERS:
        import_module(f"iris_wot.jobs.{member}")
    for job in JOBS:
        job_class(job)
    for language in LANGUAGES:
        QUESTIONS.compiled(language)
    places()
    template("document.html")
    template("blocks.html")
