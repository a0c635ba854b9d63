"""A document as a PDF. Typst sets it, from its own wheel: no browser, and no library of the system."""

import json
import logging
import subprocess
import sys
from pathlib import Path

from iris_wot.errors import Unavailable
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.document.paper import on_paper

_SECONDS = 120
_log = logging.getLogger(__name__)


def as_pdf(document: Document, draft: str | None, origin: str, made: float) -> bytes:
    """`draft` heads every page, and `origin` ends it."""
    report = json.dumps({**on_paper(document), "draft": draft, "origin": origin})
    # In a process of its own, since Typst keeps what it has laid out: hundreds of megabytes after a long table.
    command = [sys.executable, "-P", str(Path(__file__).with_name("typeset.py")), str(int(made))]
    try:
        done = subprocess.run(command, input=report.encode(), capture_output=True, check=True, timeout=_SECONDS)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        _log.warning("Typst could not set %s: %s %s", origin, error, (error.stderr or b"").decode(errors="replace"))
        raise Unavailable("The PDF could not be made; the server's log has the cause. Print the HTML.") from None
    return done.stdout
