"""`charts: generated`, in the real sandbox."""

import asyncio
from functools import cache

import pytest

from iris_wot.errors import Refusal
from iris_wot.jobs.documents import document_of
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.reports.content import Presentation
from iris_wot.reports.document.pages import charts_in
from iris_wot.reports.document.pdf import as_pdf
from iris_wot.wot.agent import sandbox
from iris_wot.wot.agent.sandbox import run_sandboxed
from iris_wot.wot.architect.brief import verify_code
from tests.support.desk import work
from tests.support.documents import write_report
from tests.support.exports import pages, pixels, squeezed
from tests.support.model import MODEL, ScriptedModel, calls
from tests.support.warehouse import answer, query

DRAW = """
def draw(chart):
    top = max(abs(mark["value"]) for mark in chart["marks"]) or 1
    parts = []
    for n, mark in enumerate(chart["marks"]):
        parts.append(
            f'<g aria-label="{escape(mark["label"])}"><text y="{n * 20 + 14}">{escape(mark["row"])}</text>'
            f'<rect x="200" y="{n * 20}" width="{abs(mark["value"]) / top * 400}" height="16" fill="#123456"/>'
            f'<text x="620" y="{n * 20 + 14}">{escape(mark["text"])}</text></g>'
        )
    return f'<svg viewBox="0 0 720 {len(parts) * 20}">' + "".join(parts) + EXTRA + "</svg>"
"""


@cache
def bag():
    asked = query("demo", "total_disbursed", "region", "2025")
    result, summary = answer(asked)
    return {
        "parsed_query": asked,
        "data_result": result,
        "data_summary": summary,
        "report_content": write_report(asked, summary),
    }


def draws(extra="", code=DRAW):
    return calls(generate_code={"code": f"EXTRA = {extra!r}\n{code}"}, run_code={})


def play(*replies):
    with ScriptedModel(charts=list(replies)) as model:
        done = work("variants/charts-generated", bag=bag(), model=model)
    return done, done.fields["report_html"]["html"], model


def test_the_configuration_alone_grants_the_tools():
    verify_code(generated := BankingWeb(generated_charts=True).web)
    assert "run_code" in generated.members["charts"].tool_names
    assert "run_code" not in BankingWeb(generated_charts=False).web.members["charts"].tool_names


def test_a_drawn_chart_is_disclosed_and_passes_compliance():
    done, html, model = play(draws())
    assert (done.author, len(model.requests)) == (MODEL, 1)
    assert bag()["data_result"].rows[0]["region"] in model.prompt("charts")
    assert 'fill="#123456"' in html and f"Drawn by code that {MODEL} wrote" in html
    assert work("compliance", bag=bag() | done.fields).fields["compliance_result"]["findings"] == []


def test_a_drawn_chart_is_printed_as_it_was_drawn():
    fields = play(draws())[0].fields
    shown = Presentation.model_validate(fields["report_html"]["presentation"])
    # Format 1 kept a drawing in its HTML alone, in a figure with no class.
    figures = (f'<figure data-section="{at}">{svg}</figure>' for at, svg in shown.drawings.items())
    earlier = Presentation(authors=shown.authors, **charts_in("".join(figures).encode()))
    for each in (shown, earlier):
        pdf = as_pdf(document_of(bag() | fields, each), None, "IRIS", 0)
        assert squeezed(f"Drawn by code that {MODEL} wrote") in "".join(pages(pdf))
        assert bytes.fromhex("123456") * 10 in pixels(pdf)


def test_scripts_and_outside_links_come_to_nothing():
    hostile = (
        '<script>boom()</script><image href="//outside.invalid/x"/><style>@import "//outside.invalid";</style>'
        '<a href="//outside.invalid"><rect onclick="boom()" fill="url(//outside.invalid)"/></a>'
        '<rect style="fill:url(//outside.invalid)"/>'
    )
    done, html, _ = play(draws(hostile))
    assert (done.author, "boom" in html, "outside.invalid" in html) == (MODEL, False, False)


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (draws("<text>€735.0m</text>"), "is not a name"),
        (draws('<g aria-label="Lyon Centre | amount: €1m"></g>'), "No mark has the label"),
        (draws(code=DRAW.replace('escape(mark["text"])', 'escape(chart["marks"][0]["text"])')), "is not a name"),
        (draws(code=DRAW.replace('enumerate(chart["marks"])', 'enumerate(chart["marks"][1:])')), "Draw exactly one"),
        (draws("</svg><p>€735.0m</p><svg>"), "one <svg"),
        (draws(code="def draw(chart): return chart['nothing']"), "KeyError"),
        (draws(code="def draw(chart): return 7"), "as a string"),
    ],
)
def test_an_error_is_fed_back(mistake, told):
    done, _, model = play(mistake, draws())
    assert (done.author, told in model.prompt("charts", 1).replace("\\u003c", "<")) == (MODEL, True)


def test_the_house_takes_over_after_two_failures():
    done, html, model = play(draws(code="def draw("))
    assert (done.author, len(model.requests)) == ("rules", 2)
    assert "its drawing code failed twice" in html and "Drawn by code" not in html


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while True: pass", "TimeoutError"),
        ("x = 'a' * 10**10", "MemoryError"),
        ("x = []\nwhile True: x.append('a' * 10**6 + str(len(x)))", "MemoryError"),
        ("while True: print('a' * 10**4)", "MemoryError"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("open(PATH).read()", "PermissionError"),
        ("from pathlib import Path\nPath(PATH).write_text('changed')", "PermissionError"),
        ("import os\nos.environ['IRIS_MODEL_KEY']", "not supported"),
        ("import socket", "ModuleNotFoundError"),
        ("import subprocess", "ModuleNotFoundError"),
    ],
)
def test_the_sandbox_refuses(code, cause, tmp_path, monkeypatch):
    # On a busy machine the wall clock would stop the code before the limit that is under test.
    monkeypatch.setattr(sandbox, "_WALL_SECONDS", 300)
    (path := tmp_path / "file").write_text("secret")
    with pytest.raises(Refusal, match=cause) as refusal:
        asyncio.run(run_sandboxed(code, {"PATH": str(path)}))
    assert (path.read_text(), "secret" in str(refusal.value)) == ("secret", False)


def test_a_sleep_takes_no_time():
    assert asyncio.run(run_sandboxed("import time\ntime.sleep(10**6)\n1 + 1", {})) == 2
