"""Compliance checks a chart's labels. These check that each mark lies where its number puts it."""

import re
from dataclasses import replace
from decimal import Decimal

import pytest
from lxml import etree

from iris_wot.reports.document.blocks import Mark, Plot
from iris_wot.reports.document.charts import layouts
from iris_wot.reports.document.charts.bridge import bridge
from iris_wot.reports.document.values import Style
from iris_wot.reports.formats import Formats

FORMATS = Formats("en", "EUR")


def plot(numbers, *, across=False, roles=None, names=None):
    names = tuple(names or map(str, range(len(numbers))))
    values = [Style("short", "number").value(Decimal(number), "F1", FORMATS) for number in numbers]
    marks = tuple(
        Mark(*((0, at) if across else (at, 0)), value, f"{names[at]}: {value.text}", roles[at] if roles else "")
        for at, value in enumerate(values)
    )
    return Plot(("",), marks, names) if across else Plot(names, marks, ("",))


def marks(canvas):
    return etree.fromstring(canvas.svg()).xpath("//*[@aria-label]")


def numbers_in(mark):
    return [float(each) for each in re.findall(r"-?[\d.]+", mark.get("d"))]


def sides(canvas):
    """Each box's left and right, as parts of the canvas's width."""
    return [numbers_in(box)[at] / canvas.width for box in marks(canvas) for at in (0, 2)]


def test_bars_run_from_zero_to_either_side():
    assert sides(layouts.bars(plot([30, 10, -10]), 680)) == pytest.approx([0.25, 1, 0.25, 0.5, 0, 0.25], abs=1e-4)


def test_a_bridge_s_steps_float_between_its_levels():
    drawn = bridge(plot([40, 60, -80, 20], roles=["level", "", "", "level"]), 680)
    assert sides(drawn) == pytest.approx([0, 0.4, 0.4, 1, 0.2, 1, 0, 0.2], abs=1e-4)


def test_columns_and_points_stand_at_the_height_that_the_axis_gives():
    series = plot([100, 20, 60], across=True)
    columns, line = (layouts.over_time(series, FORMATS, as_line, 680) for as_line in (False, True))
    for canvas, tops in (
        (columns, [numbers_in(box)[1] for box in marks(columns)]),
        (line, [float(dot.get("cy")) for dot in marks(line)]),
    ):
        labels = etree.fromstring(canvas.svg()).xpath("//*[@class='role-axis-label']/*[@text-anchor='end']")
        axis = {label.text: float(label.get("y")) - 4.5 for label in labels}
        assert tops == pytest.approx([axis["100"], axis["20"], axis["60"]]) and tops[0] < tops[2] < tops[1]


def test_slices_go_clockwise_from_the_top():
    starts = [numbers_in(piece)[:2] for piece in marks(layouts.ring(plot([2, 1, 1])))]
    assert starts == [[108, 4], [108, 212], [4, 108]]


def test_a_name_stays_text_and_nothing_but_zeros_can_be_drawn():
    name = '"><script>&'
    [bar] = marks(layouts.bars(plot([0], names=[name]), 680))
    assert bar.get("aria-label") == f"{name}: 0" and name in bar.getparent().itertext()


def test_a_low_point_of_a_concentration_curve_keeps_its_label_off_the_axis():
    curve = plot(["0.015", 1], across=True, roles=["level", ""], names=["top 10", "all"])
    scaled = tuple(replace(mark, scale=Decimal(count)) for mark, count in zip(curve.marks, (10, 5000), strict=True))
    drawn = etree.fromstring(layouts.concentration(replace(curve, marks=scaled), FORMATS, 680).svg())
    label, tick = (float(drawn.xpath("//*[text()=$text]/@y", text=text)[0]) for text in ("top 10", "2,000"))
    assert tick - label >= 12
