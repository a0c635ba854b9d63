"""Committee papers as Word and PowerPoint would save them, with what makes real ones hard to read."""

import io
import re
import zipfile

import docx
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

W = nsdecls("w", "r")
MC = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def picture():
    Image.new("RGB", (60, 30), "navy").save(file := io.BytesIO(), "PNG")
    return file


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(content, old, new, part=r"word/document|ppt/slides/slide\d+"):
    """With the first `old` of the body or the slides changed."""
    members = parts(content)
    found = re.compile(rb"(<[wa]:t(?: [^>]*)?>[^<]*?)" + re.escape(old.encode()))
    name = next(name for name in members if re.match(part, name) and found.search(members[name]))
    return zipped(members | {name: found.sub(lambda match: match[1] + new.encode(), members[name], 1)})


def with_part(content, name, kind, xml):
    """A Word file with one more part, whose link has its `kind` as its id."""
    members, links = parts(content), "word/_rels/document.xml.rels"
    family = "drawingml" if kind == "chart" else "wordprocessingml"
    link = f'<Relationship Id="{kind}" Type="{RELATED}/{kind}" Target="{name}"/></Relationships>'
    media = f"application/vnd.openxmlformats-officedocument.{family}.{kind}+xml"
    own = f'<Override PartName="/word/{name}" ContentType="{media}"/>'
    members[links] = members[links].replace(b"</Relationships>", link.encode())
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(b"</Types>", f"{own}</Types>".encode())
    return zipped(members | {f"word/{name}": xml})


def fill(table, rows):
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            if text:
                table.cell(down, across).text = text


def chart_data(form="0.0%", **series):
    data = CategoryChartData(number_format=form)
    data.categories = ["Prague", "south Moravia"]
    for name, values in series.items():
        data.add_series(name.replace("_", " "), values)
    return data


TABLE = [
    ["Region", "Total disbursed (CZK m)", "", "Loan count"],
    ["", "1996", "1997", "1997"],
    ["south Moravia", "4.55", "6.84", "42"],
    ["north Moravia", "2.86", "6.48", "41"],
]


def word_paper():
    document = docx.Document()
    document.add_heading("Lending review", 0)
    document.add_heading("New lending", 1)
    paragraph = document.add_paragraph("New lending in 1997 came to CZK 3")
    paragraph.add_run("0.").bold = True
    paragraph.add_run("7m, spread across 196 loans")
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run(".")._r.addnext(parse_xml(f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>'))
    paragraph = document.add_paragraph("Total disbursed in 1996 was CZK ", style="List Bullet")
    change = 'w:id="90" w:author="Ann"'
    paragraph._p.append(parse_xml(f"<w:del {W} {change}><w:r><w:delText>18.3</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {W} {change.replace('90', '91')}><w:r><w:t>19.9</w:t></w:r></w:ins>"))
    paragraph.add_run("m.")
    paragraph = document.add_paragraph("Inflation ran at 8.5%.")
    box = "<w:txbxContent><w:p><w:r><w:t>Loan count was 196.</w:t></w:r></w:p></w:txbxContent>"
    shape = f'<w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="width:150pt;height:30pt"><v:textbox>{box}</v:textbox></v:shape></w:pict>'  # noqa: E501
    twice = f'<mc:Choice Requires="w">{shape}</mc:Choice><mc:Fallback>{shape}</mc:Fallback>'
    paragraph._p.append(parse_xml(f"<w:r {W} {MC}><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>"))
    document.add_paragraph("Table 1: Lending by region", style="Caption")
    fill(table := document.add_table(4, 4, "Table Grid"), TABLE)
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    document.add_heading("Risk", 1)
    drawing = (
        '<wp:inline><wp:extent cx="4000000" cy="2000000"/><wp:docPr id="7" name="Chart"/><a:graphic>'
        '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart"><c:chart r:id="chart"/>'
        "</a:graphicData></a:graphic></wp:inline>"
    )
    document.add_paragraph().add_run()._r.append(
        parse_xml(f"<w:drawing {nsdecls('w', 'r', 'wp', 'a', 'c')}>{drawing}</w:drawing>")
    )
    document.add_paragraph("Figure 1: Default rate by region", style="Caption")
    document.add_picture(picture())
    footer = document.sections[0].footer.paragraphs[0]
    footer.text = "Page "
    footer._p.append(parse_xml(f'<w:fldSimple {W} w:instr="PAGE"><w:r><w:t>7</w:t></w:r></w:fldSimple>'))
    note = f'<w:footnotes {W}><w:footnote w:id="2"><w:p><w:r><w:t>Against 117 loans in 1996.</w:t></w:r></w:p></w:footnote></w:footnotes>'  # noqa: E501
    chart = chart_data(Default_rate=(0, 1 / 6)).xml_bytes(XL_CHART_TYPE.COLUMN_CLUSTERED)
    return with_part(with_part(saved(document), "footnotes.xml", "footnotes", note), "chart1.xml", "chart", chart)


def deck():
    slides = pptx.Presentation()
    slides.slides.add_slide(slides.slide_layouts[0]).shapes.title.text = "Lending review"
    slide = slides.slides.add_slide(slides.slide_layouts[5])
    slide.shapes.title.text = "New lending"

    def box(shapes, text, left, top):
        shape = shapes.add_textbox(Inches(left), Inches(top), Inches(4), Inches(0.4))
        shape.text_frame.text = text
        return shape

    # They are made in another order than they are read.
    table = slide.shapes.add_table(4, 4, Inches(0.5), Inches(4), Inches(9), Inches(2)).table
    fill(table, TABLE)
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    tile = slide.shapes.add_group_shape()
    box(tile.shapes, "196", 0.5, 2.4)
    box(tile.shapes, "Loan count", 0.5, 2.8)
    paragraph = box(slide.shapes, "Total disbursed in 1996 was CZK 1", 0.5, 1.6).text_frame.paragraphs[0]
    paragraph.add_run().text = "9.9m."
    slide.notes_slide.notes_text_frame.text = "Inflation ran at 8.5%."
    slide = slides.slides.add_slide(slides.slide_layouts[5])
    slide.shapes.title.text = "By region"
    for left, caption in ((0.5, "In 1996"), (5, "In 1997")):
        box(slide.shapes, caption, left, 1.6)
    for left, values in ((0.5, (1.58, 4.55)), (5, (2.68, 6.84))):
        data = chart_data('"CZK "0.0"m"', Total_disbursed=values)
        slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, Inches(left), Inches(2), Inches(4), Inches(3), data)
    slide.shapes.add_picture(picture(), Inches(1), Inches(6))
    return saved(slides)


MARKDOWN = """\
# Lending review

New lending in 1997 came to CZK **30.7**m,
spread across 196 loans.[^1]

1. Total disbursed in 1996 was CZK ~~18.3~~19.9m.
2. Inflation ran at 8.5%.

| Region | Loan count |
| --- | ---: |
| south Moravia | 42 |

![Defaults](defaults.png)

[^1]: 117
"""


def tie_out(api, content, filename="paper.md", **params):
    sent = api.post("/api/tieouts", content=content, params={"filename": filename, **params})
    assert sent.status_code == 202, sent.text
    return api.wait(sent.json())
