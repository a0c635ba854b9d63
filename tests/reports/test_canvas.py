"""Whatever a group is named, its name is text in a chart, on a page and on paper."""

import pytest
from lxml import etree

from iris_wot.reports.document.charts.canvas import Canvas
from iris_wot.reports.document.charts.pictures import standalone

MARKUP = "\"'></text><script>alert(1)</script>&amp;]]>"


@pytest.mark.parametrize(("name", "shown"), [(MARKUP, MARKUP), ("a\x01b\x0bc\ufffed", "a\ufffdb\ufffdc\ufffdd")])
def test_a_name_stays_text(name, shown):
    canvas = Canvas(99, 99)
    canvas.box((0, 0), (9, 9), "red", name)
    canvas.text((0, 0), name)
    [[box, text]] = etree.fromstring(standalone(canvas.svg()))
    assert (box.get("aria-label"), text.text) == (shown, shown)
