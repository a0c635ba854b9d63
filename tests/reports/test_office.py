"""Word and PowerPoint exports, read back from their XML."""

import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from decimal import Decimal

import docx
import pptx
import pytest
from docx.shared import Pt
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from iris_wot.errors import Unavailable
from iris_wot.jobs.documents import document_of
from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.number_formats import pattern
from iris_wot.reports.document.office import fitting, templates
from iris_wot.reports.document.office.flow import Flow, Text
from iris_wot.reports.document.office.markup import SPACES
from iris_wot.reports.document.office.paging import Box, Words, paged
from iris_wot.reports.document.office.series import native
from iris_wot.reports.document.pages import as_document
from iris_wot.reports.document.values import Style, text_of
from iris_wot.reports.formats import Formats
from iris_wot.server import exports
from iris_wot.wot.runtime.ledger.run import Run, State
from tests.support.analyses import answer_on_demo, demo
from tests.support.deals import BREACHED, bag_of, case_of
from tests.support.documents import laid_out, reworded
from tests.support.exports import pages, sheets, squeezed
from tests.support.summaries import awkward, made

both = pytest.mark.parametrize("form", ["docx", "pptx"])
EUROS = Formats("en", "EUR")
FIVE = awkward("en")["five"]


def exported(document, form, state=State.PARKED, template=None):
    return exports.render(Run(id="ab12" * 8, requester="ann", will="", state=state), document, form, template=template)


def parts(content, like):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        names = sorted((name for name in package.namelist() if re.search(like, name)), key=lambda n: (len(n), n))
        assert len(package.namelist()) == len(set(package.namelist()))
        return [package.read(name) for name in names]


def at(xml, path):
    return etree.fromstring(xml).xpath(path, namespaces=SPACES)


def said(content, like=r"word/document.xml$|slides/slide\d+.xml$"):
    return squeezed("".join(text for part in parts(content, like) for text in at(part, "//w:t/text() | //a:t/text()")))


def plotted(content):
    """Each chart's last series by category, once its workbook is seen to hold the same."""
    found = []
    for chart, book in zip(parts(content, r"charts/chart\d+.xml$"), parts(content, r"\.xlsx$"), strict=True):
        (rows,) = sheets(book).values()
        assert b"<f" not in parts(book, "sheet1.xml$")[0]
        for column, series in enumerate(at(chart, "//c:ser"), 1):
            points = series.xpath("(c:val | c:yVal)//c:pt", namespaces=SPACES)
            cached = {int(point.get("idx")): float(point[0].text) for point in points}
            assert cached == pytest.approx({n: row[column] for n, row in enumerate(rows[1:]) if row[column] != ""})
        found.append({row[0]: row[-1] for row in rows[1:]})
    return found


def assert_whole(document, form):
    content = exported(document, form)
    text, blocks = said(content), list(b.walk(document.blocks))
    lines = [line for each in blocks if isinstance(each, b.Prose) for own in each.passages for line in own.paragraphs]
    lines += [each.line for each in blocks if isinstance(each, b.Heading | b.Paragraph)]
    lines += [
        e.line for each in blocks if isinstance(each, b.Table) for r in each.rows[:99] for _, e in each.printed(r)
    ]
    assert [line for line in lines if squeezed(text_of(line)) not in text] == []
    charts = [each for each in blocks if isinstance(each, b.Chart) and each.kind != "heatmap"]
    assert len(plotted(content)) == len(charts)
    return {each.kind for each in blocks if isinstance(each, b.Chart)}


@both
def test_every_word_cell_and_kind_of_chart_is_carried_over(form):
    cases = [awkward("fr")[name] for name in ("total", "negatives", "nulls", "none pass", "unfinished")]
    cases += [FIVE, *(answer_on_demo(demo()[name]) for name in ("migration", "roll-forward", "curves", "borrowers"))]
    documents = [*map(laid_out, cases), document_of(bag_of(case_of(BREACHED)))]
    documents += [
        laid_out(cases[-1], charts={0: "concentration"}),
        laid_out(FIVE, charts={0: "pie"}),
        laid_out(awkward("en")["trend by branch"]),
    ]
    kinds = set().union(*(assert_whole(document, form) for document in documents))
    assert kinds >= {"bar", "line", "pie", "bridge", "margins", "heatmap", "concentration"}


def test_word_has_real_headings_tables_and_the_runs_id():
    file = docx.Document(io.BytesIO(exported(document := laid_out(FIVE), "docx")))
    styled = {each.text: each.style.name for each in reversed(file.paragraphs)}
    assert (styled[document.title], styled["Executive summary"]) == ("Title", "Heading 1")
    assert file.core_properties.identifier == f"iris:run:{'ab12' * 8}"
    assert ["Branch", "Amount lent"] in [[cell.text for cell in table.rows[0].cells][:2] for table in file.tables]


def test_a_chart_is_one_that_powerpoint_edits():
    deck = pptx.Presentation(io.BytesIO(exported(laid_out(made({"Lyon": 70, "Nice": -30, "Metz": None})), "pptx")))
    chart = next(shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart)
    assert dict(zip(chart.plots[0].categories, chart.series[0].values, strict=True)) == {"Lyon": 70, "Nice": -30}
    assert "by branch" in chart.chart_title.text_frame.text
    assert chart.part.chart_workbook.xlsx_part.blob.startswith(b"PK")


@both
def test_a_draft_and_commentary_are_marked(form):
    document = laid_out(FIVE, reworded(FIVE, "The committee noted the paper.", by="person"))
    everywhere = r"word/header\d+.xml$|slides/slide\d+.xml$"
    marked = parts(draft := exported(document, form, State.HELD), everywhere)
    assert marked and all(b"held by compliance" in part for part in marked)
    assert re.search("CommentarybyKim.*?checkedagainstthedata.Thecommitteenoted", said(draft))
    assert "DRAFT" not in said(exported(document, form, State.PUBLISHED), r"\.xml$")


@both
def test_text_stays_text(form):
    names = ["=1+1", "<r><t>x</t></r>", "</a:t>&amp;", "bell\x07", "@SUM(A1)"]
    case = made(dict(zip(names, (50, 40, 30, 20, 10), strict=True)))
    content = exported(laid_out(case, question="\x0b\x00\ud800<w:p/>"), form)
    kept = [name.replace("\x07", "\ufffd") for name in names]
    assert list(plotted(content)[0]) == kept
    assert all(name in said(content) for name in (*kept, "<w:p/>"))


@pytest.mark.parametrize(
    ("language", "number", "style", "expected"),
    [
        ("en", "412460000", Style("short", "money"), '"€"#,##0.0,,"m"'),
        ("en", "999999999", Style("short", "money"), '"€"#,##0.00,,,"bn"'),
        ("en", "1000000", Style("full", "money"), '"€"#,##0'),
        ("en", "999.999", Style("full", "money", 2), '"€"#,##0.00'),
        ("fr", "-1234567", Style("short", "money"), '#,##0.00,,"\u00a0M€"'),
        ("fr", "0.0224", Style("short", "percent"), '#,##0.00"\u00a0"%'),
        ("en", "12.5", Style("short", "percent"), "#,##0.0%"),
    ],
)
def test_a_number_format_writes_what_the_report_does(language, number, style, expected):
    formats, number = Formats(language, "EUR"), Decimal(number)
    assert pattern(style.write(number, formats), number, formats).split(";")[0] == expected


def test_a_bridge_that_crosses_zero_keeps_each_step_in_its_place():
    steps = [(10, "level"), (-25, ""), (5, ""), (-10, "level")]
    value = Style("signed", "money").value
    marks = tuple(b.Mark(n, 0, value(Decimal(size), "", EUROS), "", role) for n, (size, role) in enumerate(steps))
    lift, above, below, _ = native(b.Chart("bridge", "", b.Plot(tuple("abcd"), marks)), EUROS).series
    sizes = [[own.points[n].number if n in own.points else 0 for own in (lift, above, below)] for n in range(4)]
    assert sizes == [[0, 10, 0], [0, 10, -15], [-10, 0, -5], [0, 0, -10]]


WORDS = st.sampled_from(["a", "some words " * 6, "W" * 90, "many words " * 150, "W" * 1500])
LINES = WORDS.map(lambda text: (text,))


@st.composite
def tables(draw):
    texts = draw(st.lists(WORDS, min_size=1, max_size=3)) + ["1,234,567.89"] * draw(st.sampled_from([0, 3, 20]))
    row, name = b.Row(tuple(b.Entry((text,)) for text in texts)), draw(WORDS)[:400]
    count = draw(st.sampled_from([1, 30])) if len("".join(texts)) < 500 else 2
    return b.Table(tuple(b.Column(name) for _ in texts), (row,) * count, caption=draw(WORDS), notes=draw(LINES))


PASSAGES = st.builds(b.Passage, st.lists(LINES, min_size=1, max_size=3).map(tuple), st.sampled_from(["", "By Kim."]))
BLOCKS = st.one_of(
    st.builds(b.Heading, LINES),
    st.builds(b.Prose, st.just(""), st.tuples(PASSAGES), st.sampled_from(["plain", "bullets"])),
    st.just(next(each for each in b.walk(laid_out(FIVE).blocks) if isinstance(each, b.Chart))),
    tables(),
)


@settings(max_examples=25)
@given(st.lists(BLOCKS, min_size=1, max_size=4), st.sampled_from([Box(40, 90, 880, 420), Box(20, 60, 360, 180)]))
def test_nothing_overflows_a_slide_or_lies_on_anything_else_and_no_word_is_lost(blocks, area):
    pieces = list(Flow(EUROS, 100, 1500).of(blocks))
    written = []
    for slide in paged(pieces, (), area, EUROS):
        for n, (box, shape) in enumerate(slide.shapes):
            assert box.left + box.width <= area.left + area.width + 0.1
            assert box.top + box.height <= area.top + area.height + 0.1
            for other, _ in slide.shapes[:n]:
                assert box.top >= other.top + other.height or box.left >= other.left + other.width
            if isinstance(shape, fitting.Fitted):
                assert sum(map(shape.height, (shape.grid.head, *shape.grid.rows))) <= box.height + 0.1
            elif isinstance(shape, Words):
                assert all(text.role != "commentary" for text in shape.texts) or shape.texts[0].role == "byline"
                written += [text.plain for text in shape.texts if text.role in ("body", "item", "commentary")]
    prose = [each.plain for each in pieces if isinstance(each, Text) and each.role in ("body", "item", "commentary")]
    assert "".join(written) == "".join(prose)


def test_a_long_table_repeats_its_head_and_says_where_it_is_cut():
    content = exported(laid_out(made({f"Branch {n}": 1000 - n for n in range(130)})), "pptx")
    slides = [part for part in parts(content, r"slides/slide\d+.xml$") if at(part, "//a:t[.='Data']")]
    assert len(slides) > 3 and all(at(part, "//a:tr[1]//a:t/text()")[0] == "Branch" for part in slides)
    assert "Thefirst100of130rows" in said(content)


@both
def test_another_webs_page_has_its_text_and_its_drawing(form):
    page = '<h1>Notes</h1><ol><li>one</li></ol><svg viewBox="0 0 9 9"><rect width="9" height="9"/></svg><pre>a\nb</pre>'
    content = exported(as_document(page.encode()), form)
    assert re.search("Notes.*one.*ab", said(content)) and len(parts(content, r"\.png$")) == 1


def saved_as_template(file, path):
    file.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as given, zipfile.ZipFile(path, "w") as made:
        for name in given.namelist():
            made.writestr(name, re.sub(rb"(document|presentation)\.main\+xml", rb"template.main+xml", given.read(name)))
    return path


def test_a_word_template_keeps_its_styles_and_headers_and_loses_its_sample_text(tmp_path):
    bank = docx.Document()
    heading = bank.styles["Heading 1"]
    heading.font.size, heading.style_id = Pt(31), "Titre1"
    bank.sections[0].header.paragraphs[0].text = "Banque du Nord"
    bank.add_paragraph("Last year's secret")
    bank.add_section().different_first_page_header_footer = True
    for key in [key for key, each in bank.part.rels.items() if each.reltype.endswith(("numbering", "theme"))]:
        bank.part.drop_rel(key)
    memo = document_of(bag_of(case_of(BREACHED)))
    content = exported(memo, "docx", template=saved_as_template(bank, tmp_path / "bank.dotx"))
    file = docx.Document(io.BytesIO(content))
    style = next(each.style for each in file.paragraphs if each.text == "Executive summary")
    assert (style.style_id, style.font.size) == ("Titre1", Pt(31))
    (page,) = file.sections
    assert [each.text[:14] for each in page.header.paragraphs] == ["DRAFT: not rev", "Banque du Nord"]
    assert page.first_page_header.paragraphs[0].text.startswith("DRAFT")
    assert "secret" not in said(content, r"\.xml$") and len(parts(content, "(numbering|theme1).xml$")) == 2


def test_a_word_templates_cover_is_kept_with_the_reports_title_and_no_prompt(tmp_path):
    def control(path, text):
        own = f'<w:sdtPr><w:showingPlcHdr/><w:dataBinding w:xpath="/ns1:coreProperties[1]/ns0:{path}[1]"/></w:sdtPr>'
        return f"<w:sdt>{own}<w:sdtContent><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:sdtContent></w:sdt>"

    bank = docx.Document()
    bank.add_paragraph("Last year's secret")
    cover = (
        f'<w:sdt xmlns:w="{SPACES["w"]}"><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Cover Pages"/></w:docPartObj>'
        f"</w:sdtPr><w:sdtContent><w:p><w:pPr><w:sectPr/></w:pPr><w:r><w:t>Banque du Nord</w:t></w:r></w:p>"
        f"{control('title', '[Title]')}{control('subject', '[Subtitle]')}</w:sdtContent></w:sdt>"
    )
    bank.element.body.insert(0, docx.oxml.parse_xml(cover))
    document = replace(laid_out(FIVE), title="R&D <loans>")
    content = exported(document, "docx", template=saved_as_template(bank, tmp_path / "bank.dotx"))
    [body] = parts(content, "word/document.xml$")
    assert at(body, "w:body/w:sdt//w:t/text()") == ["Banque du Nord", "R&D <loans>"]
    assert len(at(body, "//w:sectPr")) == len(at(body, "w:body/w:sdt//w:br[@w:type='page']")) == 1
    assert "secret" not in said(content)


def test_a_memos_workbook_names_the_deals_amounts_in_words():
    deal = sheets(exported(document_of(bag_of(case_of(BREACHED))), "xlsx"))["Deal"]
    assert {"Facility", "Existing debt: annual interest", "Purchase price"} <= {row[0] for row in deal if row}


def test_a_powerpoint_template_gives_its_layouts_and_loses_its_slides(tmp_path):
    bank = pptx.Presentation()
    bank.slides.add_slide(bank.slide_layouts[1]).shapes.title.text = "Last year's secret"
    bank.slide_layouts[1].name = "Titre et contenu"
    list(bank.slide_layouts[1].placeholders)[3].text = "Banque du Nord"
    content = exported(laid_out(FIVE), "pptx", template=saved_as_template(bank, tmp_path / "bank.potx"))
    deck = pptx.Presentation(io.BytesIO(content))
    cover, *slides = deck.slides
    assert (cover.slide_layout.name, {each.slide_layout.name for each in slides}) == (
        "Title Slide",
        {"Titre et contenu"},
    )
    assert all("Banque du Nord" in [each.text for each in slide.placeholders] for slide in slides)
    assert all(each.left + each.width <= deck.slide_width for slide in slides for each in slide.shapes)
    assert "secret" not in said(content, r"\.xml$")


@both
def test_a_bad_template_is_named_with_its_fault(form, tmp_path, monkeypatch):
    document = laid_out(FIVE)
    good, other = (exported(document, each) for each in (form, {"docx": "pptx", "pptx": "docx"}[form]))

    def edited(old, new):
        with zipfile.ZipFile(io.BytesIO(good)) as given, zipfile.ZipFile(copy := io.BytesIO(), "w") as made:
            for name in given.namelist():
                made.writestr(name, re.sub(old, new, given.read(name)))
        return copy.getvalue()

    def fault(content):
        path = tmp_path / "bank"
        path.write_bytes(content) if content is not None else path.unlink(missing_ok=True)
        with pytest.raises(Unavailable, match=r"template bank cannot be used.*templates\.") as raised:
            exported(document, form, template=path)
        return str(raised.value)

    assert "no such file" in fault(None)
    assert all("damaged" in fault(each) for each in (b"", good[:999], edited(rb"</(w:body|p:presentation)>", b"")))
    assert re.search("not a (Word|PowerPoint) file", fault(other))
    assert "macros" in fault(edited(rb"(document|presentation)\.main\+xml", b"macroEnabled.main+xml"))
    assert re.search("margins|layouts", fault(edited(rb'(w:left|cy)="\d{4,}"', rb'\1="11000"')))
    monkeypatch.setattr(templates, "MAX_BYTES", 1000)
    assert "unpacks to more" in fault(good)


def test_libreoffice_draws_the_charts_with_the_reports_numbers(tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    whole = laid_out(made({"Lyon": 412_460_000, "Nice": -73_500}))
    document = replace(whole, body=(next(each for each in b.walk(whole.body) if isinstance(each, b.Chart)),), foot=())
    files = [tmp_path / f"{form}.{form}" for form in ("docx", "pptx")]
    for file in files:
        file.write_bytes(exported(document, file.stem))
    command = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "pdf"]
    subprocess.run([*command, "--outdir", tmp_path, *files], check=True, capture_output=True, timeout=180)
    for file in files:
        printed = pages(file.with_suffix(".pdf").read_bytes())
        assert all("DRAFT" in page for page in printed)
        assert "€412.5m" in printed[-1] and "−€73,500" in printed[-1]
