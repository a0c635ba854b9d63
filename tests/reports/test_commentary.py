"""Commentary is set apart under its writer's name, in every format."""

import pytest
from lxml import html

from iris_wot.reports.content import Number, Sentence, Writer, joined
from iris_wot.reports.document import sheets
from iris_wot.reports.document.html import as_html
from iris_wot.reports.document.pdf import as_pdf
from iris_wot.reports.words import words
from tests.support import exports
from tests.support.documents import laid_out, write_report
from tests.support.summaries import made

ANA, MODEL = Writer(kind="person", name="<b>ana</b>"), Writer(kind="model", name="m-1")
SENTENCES = {
    "executive_summary": (
        Sentence(text="Worded by code."),
        Sentence(text="In 2025, 5 members met.", by=ANA, numbers=(Number(text="5", status="outside"),)),
        Sentence(text="Worth a look.", by=MODEL),
        Sentence(text="Code again."),
    ),
    "sections.0.title": (Sentence(text="A fine year", by=MODEL),),
}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_commentary_names_its_writer_in_every_format(language):
    case, say = made({"North": 70, "South": 30}, language=language), words(language)
    content, (summary, title) = write_report(case.query, case.summary), map(joined, SENTENCES.values())
    own = {"executive_summary": summary, "sections": (content.sections[0].model_copy(update={"title": title}),)}
    document = laid_out(case, content.model_copy(update=own | {"sentences": SENTENCES}))
    model = say["the_model"].format(model=MODEL.name)
    by_ana, by_model = (say["commentary_by"].format(who=who) for who in (ANA.name, model))
    remark, heading_by = f"In 2025, 5 ({say['outside']}) members met.", say["heading_by"].format(who=model)

    page = html.fromstring(as_html(document))
    boxes = [[each.text_content() for each in box] for box in page.find_class("commentary")]
    assert boxes == [[by_ana, remark], [by_model, "Worth a look."]]
    assert [(each.text, each.getnext().text) for each in page.find_class("commented")] == [("A fine year", heading_by)]

    pdf = as_pdf(document, None, "IRIS", 0)
    printed = "".join(exports.pages(pdf))
    assert exports.squeezed(f"Worded by code. {by_ana} {remark} {by_model} Worth a look. Code again.") in printed
    assert exports.squeezed(f"A fine year {heading_by}") in printed
    assert bytes.fromhex("f6f4fa") * 100 in exports.pixels(pdf)

    text = sheets.text_sheet(document)
    (rows,) = exports.sheets(sheets.as_workbook([text], "")).values()
    apart = [[remark, by_ana], ["Worth a look.", by_model], ["A fine year", heading_by]]
    assert [row[1:] for row in rows[4:] if row[2]] == apart
    assert [list(text.rows[at][1:]) for at in sorted(text.commentary)] == apart
