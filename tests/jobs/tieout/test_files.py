"""Reading a paper, and commenting on a copy of it."""

import io
import random
import re
import zipfile

import docx
import pptx
import pytest
from lxml import etree

from iris_wot.documents import MAX_PAPER_BYTES
from iris_wot.errors import Invalid
from iris_wot.jobs.tieout.files.formats import read_paper, with_comments
from iris_wot.jobs.tieout.files.paper import Comment
from tests.support import papers
from tests.support.papers import MARKDOWN, deck, parts, word_paper, zipped

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
NUMBER = re.compile(r"\d[\d.]*\d[m%]?")


def by_text(paper):
    return {each.text: each for each in paper.passages}


def table(*rows):
    """The row and column of each cell of a table in text."""
    paper = read_paper("\n".join(row.replace("|", "\t") for row in rows).encode(), "paper.txt")
    return {each.text: (each.row, each.column) for each in paper.passages}


def commented(content, name):
    paper = read_paper(content, name)
    comments = [
        Comment(at, *found.span(), "IRIS: tied", f"About {found[0]} <b>&--> `|", alone=found[0] == "19.9m")
        for at, passage in enumerate(paper.passages)
        for found in NUMBER.finditer(passage.text)
    ]
    return with_comments(content, name, paper, [Comment(None, 0, 0, "IRIS", "All of it", True), *comments])


def test_a_word_file_is_read_in_order_with_its_changes_accepted():
    paper = read_paper(word_paper(), "paper.docx")
    assert [(each.place, each.text) for each in paper.passages if each.kind == "prose"] == [
        ("paragraph 3", "New lending in 1997 came to CZK 30.7m, spread across 196 loans."),
        ("footnote 1", "Against 117 loans in 1996."),
        ("paragraph 4", "Total disbursed in 1996 was CZK 19.9m."),
        ("paragraph 5", "Inflation ran at 8.5%."),
        ("text box 1", "Loan count was 196."),
        ("paragraph 6", "Table 1: Lending by region"),
        ("paragraph 8", "Figure 1: Default rate by region"),
        ("page footer", "Page"),
    ]
    point = by_text(paper)["16.6667%"]
    assert point.headings == ("Lending review", "Risk", "Figure 1: Default rate by region")
    assert (point.place, point.row, point.column) == (
        "chart 1, series 1, point 2",
        ("south Moravia",),
        ("Default rate",),
    )
    assert [(each.what, each.place) for each in paper.unread] == [
        ("deleted", "paragraph 4"),
        ("picture", "after paragraph 8"),
    ]


@pytest.mark.parametrize(("made", "place"), [(word_paper, "table 1"), (deck, "slide 2, table 1")])
def test_a_cell_has_the_headers_that_merged_cells_give_it(made, place):
    found = by_text(read_paper(made(), "paper"))
    cell = found["6.84"]
    assert (cell.place, cell.row) == (f"{place}, row 3, column 3", ("south Moravia",))
    assert cell.column == ("Total disbursed (CZK m)", "1997")
    assert cell.headings[:2] == ("Lending review", "New lending")
    assert found["41"].column == ("Loan count", "1997")


def test_slides_are_read_from_the_top_and_each_chart_has_the_caption_over_it():
    paper = read_paper(deck(), "deck.pptx")
    found, texts = by_text(paper), [each.text for each in paper.passages]
    assert texts[:6] == [
        "Lending review",
        "New lending",
        "Total disbursed in 1996 was CZK 19.9m.",
        "196",
        "Loan count",
        "Region",
    ]
    assert found["196"].row == ("Loan count",)
    assert found["Inflation ran at 8.5%."].place == "slide 2, notes"
    assert found["CZK 4.55m"].headings == ("Lending review", "By region", "In 1996")
    assert found["CZK 6.84m"].headings[-1] == "In 1997"
    assert [(each.what, each.place) for each in paper.unread] == [("picture", "slide 3")]


@pytest.mark.parametrize(
    ("form", "stored", "read"),
    [
        ("0%", 0.022376, "2.2376%"),
        ("General", 0.1 + 0.2, "0.3"),
        ('0.0"%"', -2.2, "-2.2%"),
        ('#,##0.0,,"m"', 412530118.23, "412530118.23"),
        ("[$€-40C] #,##0", 1200, "€ 1200"),
    ],
)
def test_a_point_has_the_value_that_it_is_drawn_from_in_its_unit(form, stored, read):
    chart = papers.chart_data(form, Rate=(stored, None)).xml_bytes(pptx.enum.chart.XL_CHART_TYPE.LINE)
    paper = read_paper(zipped(parts(word_paper()) | {"word/chart1.xml": chart}), "paper.docx")
    assert [each.text for each in paper.passages if each.kind == "point"] == [read]


def test_rows_take_their_band_and_their_group_and_a_total_takes_neither():
    found = table("Region|Branch|Q3 2026", "Retail||", "South|Nice|1.1%", "|Pau|1.2%", "Total||1.3%")
    assert found["1.2%"] == (("Retail", "South", "Pau"), ("Q3 2026",))
    assert found["1.3%"] == (("Total",), ("Q3 2026",))


def test_years_and_numbers_can_name_rows_and_a_list_of_figures_has_no_header():
    assert table("Year|Loans", "1996|117", "1997|196")["196"] == (("1997",), ("Loans",))
    assert table("Duration|Loans", "12|131", "24|138")["138"] == (("24",), ("Loans",))
    assert table("NPL ratio|2.2%", "Coverage|51%")["51%"] == (("Coverage",), ())
    assert table("Branch|Loans|Branch|Loans", "Nice|10|Pau|20", "Metz|30|Lyon|40")["40"][0] == ("Lyon",)


def test_numbered_stages_name_the_rows_and_columns_of_a_matrix():
    found = table("From|1|2|3|Total", "1|303|14|7|324", "2|11|34|4|49", "3|5|6|12|23", "Total|319|54|23|396")
    assert (found["14"], found["396"]) == ((("1",), ("2",)), (("Total",), ("Total",)))
    assert table("Loans|131|117", "Cards|90|95")["117"] == (("Loans",), ())


def test_neither_a_status_nor_a_key_figure_names_a_row():
    assert table("Sector|Loans|Deposits", "Energy|withheld|€5m", "Trade|n/a|€6m")["€6m"][0][0] == "Trade"
    assert table("Limit|Now|Status|Headroom", "NPL|2.2%|Within|1.3pp")["1.3pp"][0] == ("NPL",)
    assert table("Loans|Deposits", "€802m|€343m")["€343m"] == ((), ("Deposits",))


def test_markdown_is_read_as_it_is_shown():
    paper = read_paper(MARKDOWN.encode(), "paper.md")
    assert [(each.place, each.text) for each in paper.passages if each.kind == "prose"] == [
        ("line 3", "New lending in 1997 came to CZK 30.7m, spread across 196 loans."),
        ("line 6", "Total disbursed in 1996 was CZK 19.9m."),
        ("line 7", "Inflation ran at 8.5%."),
        ("line 15", "117"),
    ]
    assert by_text(paper)["42"].column == ("Loan count",)
    assert {each.what for each in paper.unread} == {"deleted", "picture"}


def test_tables_in_html_and_in_aligned_text_keep_their_columns():
    html = "<table><tr><th rowspan=2>Region<th colspan=2>Loans<tr><th>1996<th>1997<tr><td>Prague<td>14<td>25</table>"
    assert by_text(read_paper(html.encode(), "paper.md"))["25"].column == ("Loans", "1997")
    text = "Loans\n=====\n\n            1996    1997\nPrague        14      25\nMoravia               42\n"
    cell = by_text(read_paper(text.encode(), "paper.txt"))["42"]
    assert (cell.headings, cell.row, cell.column) == (("Loans",), ("Moravia",), ("1997",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "own"), [("paper.md", r" <!-- IRIS.*? -->"), ("paper.txt", r"(\r\n?|\n)\[IRIS[^\]]*\]")]
)
def test_a_text_reads_alike_however_it_is_saved_and_its_copy_only_gains_comments(encoding, ending, name, own):
    text = MARKDOWN.replace("\n", ending)
    paper = read_paper(text.encode(encoding), name)
    assert paper == read_paper(MARKDOWN.encode(), name)
    copy = commented(text.encode(encoding), name)
    assert "About 19.9m" in copy.decode(encoding)
    assert re.sub(own, "", copy.decode(encoding)) == text
    assert [each.text for each in read_paper(copy, name).passages] == [each.text for each in paper.passages]


def formatted_characters(xml):
    """All of a document but its comments' marks, however its text is cut into runs."""
    found = []
    for element in etree.fromstring(xml).iter():
        if element.tag == f"{W}t":
            properties = [etree.tostring(each) for each in element.getparent().iter(f"{W}rPr")]
            found += [(character, properties, element.getparent().getparent().tag) for character in element.text or ""]
        elif (
            element.tag != f"{W}r"
            and "comment" not in element.tag
            and not element.xpath("ancestor-or-self::*[local-name()='rPr']")
        ):
            found.append((element.tag, dict(element.attrib), element.text))
    return found


def test_a_word_copy_has_each_comment_on_its_number_and_nothing_else_changed():
    content = word_paper()
    before, after = parts(content), parts(copy := commented(content, "paper.docx"))
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"word/document.xml", "word/comments.xml", "word/_rels/document.xml.rels", "[Content_Types].xml"}
    assert formatted_characters(after["word/document.xml"]) == formatted_characters(before["word/document.xml"])
    marked, inside = {}, set()
    for element in etree.fromstring(after["word/document.xml"]).iter():
        inside ^= {int(element.get(f"{W}id"))} if "commentRange" in element.tag else set()
        for each in inside if element.tag == f"{W}t" else ():
            marked[each] = marked.get(each, "") + element.text
    on = {(each.text.split(" <")[0], marked.get(each.comment_id)) for each in docx.Document(io.BytesIO(copy)).comments}
    assert on >= {
        *((f"About {text}", text) for text in ("30.7m", "196", "19.9m", "8.5%", "6.84")),
        ("All of it", "Lending review"),
    }
    assert {"About 117", "About 16.6667%"} <= {text for text, _ in on}


def test_a_deck_s_copy_has_comments_on_its_slides_and_the_slides_themselves_untouched():
    content = deck()
    before, after = parts(content), parts(copy := commented(content, "deck.pptx"))
    assert all(name.endswith(".rels") or "Content_Types" in name for name in before if before[name] != after[name])
    slide = pptx.Presentation(io.BytesIO(copy)).slides[1]
    listed = etree.fromstring(slide.part.part_related_by(f"{papers.RELATED}/comments").blob)
    assert "About 19.9m <b>&--> `|" in [each.findtext("{*}text") for each in listed]
    assert len({(each.get("authorId"), each.get("idx")) for each in listed}) == len(listed)


@pytest.mark.parametrize(("made", "part"), [(word_paper, "word/comments.xml"), (deck, "ppt/comments/comment2.xml")])
def test_a_file_keeps_the_comments_that_it_had(made, part):
    once = commented(made(), "paper")
    assert "comments" in {each.what for each in read_paper(once, "paper").unread}
    first, second = (etree.fromstring(parts(each)[part]) for each in (once, commented(once, "paper")))
    assert list(map(etree.tostring, second[: len(first)])) == list(map(etree.tostring, first))
    assert len({tuple(each.attrib.values()) for each in second}) == 2 * len(first)


def bomb():
    with (
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(2**20))
    return file.getvalue()


def body(xml):
    return zipped(parts(word_paper()) | {"word/document.xml": xml.replace("@", f'xmlns="{W[1:-1]}"')})


OLD = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
REFUSED = {
    "is encrypted": ("paper.docx", lambda: OLD + "EncryptedPackage".encode("utf-16-le")),
    "old Office format. Save it as": ("paper.ppt", lambda: OLD),
    "cut short": ("paper.docx", lambda: word_paper()[:9_000]),
    "not well formed": ("paper.docx", lambda: body("<document @><body>")),
    "declares entities": ("paper.docx", lambda: body('<!DOCTYPE d [<!ENTITY e "5">]><document @>&e;</document>')),
    "no text to tie out": ("paper.docx", lambda: body("<document @><body/></document>")),
    "unpacks to over": ("paper.docx", bomb),
    "over the limit of 25 MB": ("paper.docx", lambda: bytes(MAX_PAPER_BYTES + 1)),
    "20,000 paragraphs": ("paper.txt", lambda: b"It is 5.\n" * 20_001),
    "nested over": ("paper.md", lambda: b">" * 40 + b" 5"),
    "no Word or PowerPoint": ("book.xlsx", lambda: zipped({"xl/workbook.xml": "<a/>"})),
    "not what its name says": ("paper.docx", lambda: b"Lending rose."),
    "cannot tie out": ("paper.pdf", lambda: b"%PDF-1.7"),
    "line 2 is not in UTF-8": ("paper.txt", lambda: "Loans\n5 €".encode("cp1252")),
    "is empty": ("paper.md", bytes),
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(why):
    name, made = REFUSED[why]
    with pytest.raises(Invalid, match=why):
        read_paper(made(), name)


@pytest.mark.parametrize("made", [word_paper, deck])
def test_a_file_that_lost_an_element_is_refused_or_read_and_commented_on(made):
    chance, members, read = random.Random(1), parts(made()), 0
    names = [name for name in members if re.search(r"document|slides/|chart\d|presentation|notes|^_rels", name)]
    members = {name: b"<a/>" if re.search("styles|theme|numbering", name) else own for name, own in members.items()}
    for _ in range(60):
        root = etree.fromstring(members[name := chance.choice(names)])
        lost = chance.choice(list(root.iter()))
        lost.attrib.clear() if lost is root or chance.random() < 0.3 else lost.getparent().remove(lost)
        try:
            read_paper(content := zipped(members | {name: etree.tostring(root)}), "paper")
        except Invalid:
            continue
        read += bool(commented(content, "paper"))
    assert read > 30
