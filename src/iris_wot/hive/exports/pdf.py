"""The PDF of a stored report. Typst sets it, from its own wheel: no browser, and no library of the system."""

import json
import logging
import threading
from functools import cache
from pathlib import Path

import typst

from iris_wot.errors import Unavailable
from iris_wot.hive.exports.outline import Element, outline

_LAYOUT = Path(__file__).with_name("layout.typ")
#: Typst uses every core, and much memory on a long report.
_one_at_a_time = threading.Lock()
_log = logging.getLogger(__name__)


def pdf(page: Element, draft: str | None, origin: str, made: float) -> bytes:
    """`draft` heads every page, and `origin` ends it."""
    report = json.dumps({**outline(page), "draft": draft, "origin": origin})
    try:
        with _one_at_a_time:
            return typst.compile(_LAYOUT, font_paths=_fonts(), sys_inputs={"report": report}, timestamp=int(made))
    except typst.TypstError as error:
        _log.warning("Typst could not set %s: %s", origin, error.diagnostic)
        raise Unavailable(f"This report cannot be set as a PDF: {error.message}. Print its HTML instead.") from None


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
