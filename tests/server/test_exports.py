import csv
import html
import io
import json
import re
import zipfile
from contextlib import closing
from decimal import Decimal

import pytest

from iris_wot.client import Client
from iris_wot.errors import Unavailable
from iris_wot.hive.config import load_config
from iris_wot.home import Home
from iris_wot.reports.citations import prose
from iris_wot.reports.document import paper
from iris_wot.reports.document.pages import as_document
from iris_wot.reports.document.pdf import as_pdf
from iris_wot.reports.document.sheets import Sheet, as_csv, as_workbook
from iris_wot.reports.document.typeset import typeset
from iris_wot.server import doctor, exports
from iris_wot.wot.runtime.ledger.run import Run, State
from tests.support.documents import laid_out, write_report
from tests.support.exports import pages, sheets, squeezed
from tests.support.summaries import awkward, made
from tests.support.tapes import by_branch, load_book

CODE = '#read("layout.typ") $x$ *b* @ref <l> \\ ] // "'
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", " =1+1", "{=1+1}", "a;=1+1", "http://bank.example", "007"]
FORMULAS += ["<r><t>x</t></r>"]


def exported(case, form, state=State.PARKED, question="Lending by branch", **more):
    return exports.render(
        Run(requester="ann", will=question, state=state), laid_out(case, question=question), form, **more
    )


def of_html(body):
    """As the page of another web."""
    return as_pdf(as_document(f"<html><body>{body}</body></html>".encode()), None, "IRIS", 0)


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "name", ["total", "five", "negatives", "nulls", "odd names", "none pass", "unfinished", "trend by branch"]
)
def test_a_pdf_has_the_reports_words_and_a_mark_on_each_page_of_a_draft(name):
    case = awkward("fr" if len(name) % 2 else "en")[name]
    printed = pages(exported(case, "pdf"))
    assert all("draft" in page.lower() for page in printed)
    whole = "".join(printed).lower()
    for row in case.result.rows:
        assert squeezed(row.get("branch", "")).lower() in whole
    assert all(f"f{number}" in whole for number in range(1, len(write_report(case.query, case.summary).figures) + 1))
    for place, said in prose(write_report(case.query, case.summary)):
        if place in ("title", "executive_summary"):
            assert squeezed(said).lower() in whole


def test_text_is_never_read_as_typst_and_a_published_pdf_has_no_mark():
    printed = pages(exported(made({CODE: 70, "Lyon": 30}), "pdf", State.PUBLISHED, question=CODE))
    assert printed[0].count(squeezed(CODE)) >= 2
    assert "DRAFT" not in "".join(printed)


def test_a_pdf_needs_no_font_of_the_machine():
    page = as_document('Brno<svg viewBox="0 0 99 20"><text y="15" font-family="Arial">Plzeň</text></svg>'.encode())
    report = json.dumps({**paper.on_paper(page), "draft": None, "origin": ""})
    assert "BrnoPlzeň" in pages(typeset(report, 0, system_fonts=False))[0]


def test_any_html_gives_its_text_in_order():
    body = (
        "a<div>b<span>c</span><hr><custom>d</custom>e</div><ol><li>f<ul><li>g</li></ul></li></ol><h3></h3><dl></dl>"
        "<table><tr><td colspan=x>h</td></tr><tr><td>i</td><td></td><td><p>j</p></td></tr></table><table></table>"
        "<details><summary>no</summary>no</details><p hidden>no</p><script>no</script><pre>k</pre>"
    )
    assert [letter for letter in pages(of_html(body))[0].partition("IRIS")[0] if letter.isalpha()] == list(
        "abcdefghijk"
    )


def test_the_numbers_of_a_wide_table_never_run_into_each_other():
    numbers = [f"{number}11,222,333,444" for number in range(1, 15)]
    content = of_html(f"<table><tr>{''.join(f'<td class=n>{number}</td>' for number in numbers)}</tr></table>")
    assert pages(content, squeeze=str.split)[0][:14] == numbers


def test_a_long_table_repeats_its_head_and_says_where_it_is_cut(monkeypatch):
    monkeypatch.setattr(paper, "MAX_ROWS", 100)
    body = "".join(f"<tr><td>row{number}</td></tr>" for number in range(120))
    printed = pages(of_html(f"<table><thead><tr><th>Branch</th></tr></thead><tbody>{body}</tbody></table>"))
    assert len(printed) > 1 and all("Branch" in page for page in printed)
    assert "row99Thefirst100of120rows" in printed[-1]


def test_a_spreadsheet_has_the_rows_as_numbers_and_the_total_apart():
    case = made({"Lyon": "1234567.89", "Nice": "-0.10", "Metz": None})
    book = sheets(exported(case, "xlsx"))
    assert book["Data"][1][0].startswith("DRAFT")
    assert book["Data"][3][1].endswith("(EUR)")
    assert {row[0]: row[1] for row in book["Data"][4:]} == {"Lyon": 1234567.89, "Nice": -0.1, "Metz": ""}
    assert book["Total"][4][0] == 1234567.79
    assert ["Question", "Lending by branch"] in book["About"]

    draft, published = rows(exported(case, "csv", State.HELD)), rows(exported(case, "csv", State.PUBLISHED))
    assert {row[0]: row[1] for row in published[1:]} == {"Lyon": "1234567.89", "Nice": "-0.10", "Metz": ""}
    assert [row[:-1] for row in draft] == published
    assert all("held by compliance" in row[-1] for row in draft[1:])


def test_text_is_never_a_formula():
    table = Sheet("=1+1", ["=A1"], [[text] for text in FORMULAS])
    content = as_workbook([table], "")
    assert [row[0] for row in sheets(content)["=1+1"][3:]] == ["=A1", *FORMULAS]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    written = [row[0] for row in rows(as_csv(table, None))]
    assert written[:5] == ["'=A1", "'=1+1", "'+1+1", "'-1+1", "'@SUM(A1)"]
    assert not any(part.lstrip().startswith(tuple("=+-@")) for text in written for part in text.split(";"))
    assert rows(as_csv(Sheet("", ["n"], [[Decimal("-1E-10")], [-3]]), None))[1:] == [["-0.0000000001"], ["-3"]]


def test_a_row_is_as_high_as_its_wrapped_text():
    content = as_workbook([Sheet("Text", ["Text"], [["short"], ["word " * 40], ["word " * 4000]])], "")
    written = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert re.findall(r'<row r="(\d)"[^>]* ht="(\d+)"', written) == [("6", "45"), ("7", "405")]


def test_any_title_makes_a_sheet():
    titles = ["History", "a/b: [c]?", "x" * 40, "X" * 40, "'", "", "history"]
    assert len(sheets(as_workbook([Sheet(title, ["n"], [[Decimal(1)]]) for title in titles], ""))) == 7


def test_a_run_is_exported_as_a_draft_until_it_is_published(server, tmp_path):
    analyst = server.user("analyst", branch=["Lyon"])
    run = analyst.ask("Loan portfolio by product Q4")
    done = server.cli("export", run["id"][:10], "--json", "--token", analyst.token, cwd=tmp_path)
    name = f"iris-report-{run['id'][:8]}"
    assert json.loads(done.stdout) == {"file": f"{name}-draft.pdf", "format": "pdf", "draft": True}
    assert "DRAFT" in pages((tmp_path / f"{name}-draft.pdf").read_bytes())[0]
    assert ".xlsx" in server.cli("export", run["id"], "--out", "report.odt").stderr

    server.user("reviewer").decide(run, "publish").raise_for_status()
    answer = analyst.of(run, "export", format="csv")
    assert f'"{name}.csv"' in answer.headers["content-disposition"]
    expected = [
        [row["outstanding_balance"], "Synthetic data · Small groups are withheld"]
        for row in run["bag"]["data_result"]["rows"]
    ]
    assert [[row[1], row[-1]] for row in rows(answer.content)[1:]] == expected
    assert "Lyon" in str(sheets(analyst.of(run, "export", format="xlsx").content)["About"])
    assert "1, Data" in analyst.of(run, "export", format="csv", table=9).json()["detail"]
    assert analyst.of(run, "export", format="odt").status_code == 422
    assert analyst.of(analyst.ask("What is the weather?"), "export").status_code == 409


def test_a_withheld_value_is_in_no_part_of_a_word_file_or_a_deck(server, tmp_path):
    analyst = server.user("analyst")
    load_book(server, tmp_path, analyst.name, factor=1009, min_cell=5)
    run = analyst.ask("Loan balance by branch", catalog=analyst.name)
    shown, true = by_branch(run), {"Lyon": 1266, "Nice": 1165, "Lille": 1004, "Metz": 130}
    assert "Metz" not in shown and shown

    def unpacked(content):
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            parts = map(package.read, package.namelist())
            return "".join(unpacked(part) if part[:2] == b"PK" else part.decode(errors="ignore") for part in parts)

    for form in ("docx", "pptx"):
        with closing(Client(server.url, analyst.token)) as client:
            whole = unpacked(client.export(run["id"], form))
        assert f"iris:run:{run['id']}" in whole and "Metz" not in whole
        for branch, amount in true.items():
            assert bool(re.search(rf"[>€]{amount * 1009}\b", whole.replace(",", ""))) == (branch in shown)


def test_a_template_is_a_setting_from_the_home_and_the_doctor_tries_it(tmp_path):
    home = Home(tmp_path)
    home.config.write_text("templates: {word: bank.dotx}")
    config = load_config(home)
    assert [config.templates.path(form, home) for form in ("docx", "pptx")] == [tmp_path / "bank.dotx", None]
    with pytest.raises(Unavailable, match=r"bank\.dotx cannot be used: there is no such file"):
        doctor._templates(home, config)


def test_a_spreadsheet_shows_a_rate_as_a_percentage_and_holds_its_fraction():
    content = exported(made({"Lyon": (1_000_000, 22_376), "Nice": (500, 5)}), "xlsx")
    head, first, *_ = sheets(content)["Data"][3:]
    assert (head[1:], first[1:]) == (["Amount lent (EUR)", "Loss rate"], [1_000_000, 0.022376])
    styles = html.unescape(zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml").decode())
    assert '"#,##0.00%;' in styles and '""€"#,##0;' in styles
