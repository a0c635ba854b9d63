"""The PDF of a stored report. Typst sets it, from its own wheel: no browser, and no library of the system."""

import json
import logging
import subprocess
import sys
from pathlib import Path

from iris_wot.errors import Unavailable
from iris_wot.hive.exports.outline import Element, outline

_SECONDS = 120
_log = logging.getLogger(__name__)


def pdf(page: Element, draft: str | None, origin: str, made: float) -> bytes:
    """`draft` heads every page, and `origin` ends it."""
    report = json.dumps({**outline(page), "draft": draft, "origin": origin})
    # In a process of its own, since Typst keeps what it has laid out: hundreds of megabytes after a long table.
    command = [sys.executable, "-P", str(Path(__file__).with_name("typeset.py")), str(int(made))]
    try:
        done = subprocess.run(command, input=report.encode(), capture_output=True, check=True, timeout=_SECONDS)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        _log.warning("Typst could not set %s: %s %s", origin, error, (error.stderr or b"").decode(errors="replace"))
        raise Unavailable("The PDF could not be made; the server's log has the cause. Print the HTML.") from None
    return done.stdout
