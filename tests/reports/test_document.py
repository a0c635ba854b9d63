import re
import subprocess
import sys

import pytest
from lxml import html

from iris_wot.errors import Invalid
from iris_wot.reports.citations import prose
from iris_wot.reports.words import words
from tests.support.documents import html_of, write_report
from tests.support.shared import ROOT
from tests.support.summaries import awkward, made

CASES = awkward()


def page(case, **more):
    return html.fromstring(html_of(case, **more))


def text(tree, path):
    return " ".join(" ".join(part.text_content() for part in tree.xpath(path)).split())


def marks(tree, section):
    wide, *narrow = (svg.xpath(".//@aria-label") for svg in tree.xpath(f"//figure[@data-section='{section}']//svg"))
    assert narrow in ([], [wide])
    return wide


@pytest.mark.parametrize("name", CASES)
def test_the_page_holds_the_authors_words_and_asks_for_nothing(name):
    case = awkward("fr" if len(name) % 2 else "en")[name]
    content, tree = write_report(case.query, case.summary), page(case)
    for place, said in prose(content):
        assert text(tree, f"//*[@data-place='{place}']") == " ".join(said.split())
    assert set(tree.xpath("//a/@href")) == {f"#{figure.id}" for figure in content.figures}
    assert all(tree.xpath(f"//tr[@id='{figure.id}']") for figure in content.figures)
    assert len(set(tree.xpath("//*[@id='data']//td/@data-row"))) == len(case.result.rows)
    assert not tree.xpath("//script | //link | //img | //image | //iframe | //*[@src] | //*[@onclick]")
    assert not re.search(r"url\(|@import", tree.findtext(".//style"))
    assert not re.search(r"\b(None|NaN|nan|undefined|null)\b", text(tree, "//body"))
    assert tree.get("lang") == case.query.language


def test_markup_stays_text_wherever_it_comes_from():
    markup = '"><script>x()</script><i id="in">'
    case = made(
        {markup: 5, "South": 3}, scope={"branch": (markup,)}, asked={"reading": markup, "assumptions": [markup]}
    )
    tree = page(case, question=markup)
    assert not tree.xpath("//script | //*[@id='in']")
    assert marks(tree, 0)[0] == f"{markup} | amount lent: €5"
    assert text(tree, "//td[@data-row='0'][@data-column='branch']") == markup


def test_a_name_that_looks_like_a_citation_is_not_linked():
    tree = page(made({"Fund [F1]": 5, "South": 3}))
    assert "Fund [F1] had" in text(tree, "//*[@data-place='executive_summary']")
    assert not [span for span in tree.xpath("//span[a]") if "Fund" in span.text_content()]


def test_marks_carry_their_keys_and_values():
    assert marks(page(CASES["negatives"]), 0) == [
        "North | amount lent: €90",
        "South | amount lent: −€20",
        "East | amount lent: −€100",
    ]
    assert "East | 2025 | amount lent: €34" in marks(page(CASES["trend by branch"]), 1)


def test_a_long_result_is_charted_in_part_and_listed_in_full():
    tree = page(made({f"Branch {n}": n for n in range(1, 4001)}))
    assert len(marks(tree, 0)) == 15
    assert (
        text(tree, "//figure[@class='bar']/p")
        == "Shown: the 15 highest of 4,000. The remainder (3,985) adds up to €7.94m."
    )
    assert len(tree.xpath("//*[@id='data']//td[@data-column='lent']")) == 4000
    assert text(tree, "//*[@id='data']//tfoot//td") == "€8,002,000"


def test_the_total_row_says_what_it_is():
    assert text(page(CASES["top"]), "//*[@id='data']//tfoot//th") == "Total, all 5 groups"
    assert text(page(CASES["stock trend"]), "//tfoot//th | //tfoot//td") == "Closing value €4"


def test_zero_over_zero_is_not_available():
    assert text(page(CASES["zeros"]), "//td[@data-row='0'][@data-column='loss_rate']") == "not available"


def test_the_reader_is_warned_before_the_summary():
    assert "2025 is incomplete" in text(page(CASES["unfinished"]), "//aside")
    assert "withheld to protect small cells: 2" in text(page(CASES["suppressed"]), "//aside")
    assert "No group meets" in text(page(CASES["none pass"]), "//*[@id='data']")


def test_the_method_gives_dates_and_the_fiscal_year():
    case = CASES["five"]
    catalog = case.summary.catalog.model_copy(update={"fiscal_year_start": 4, "synthetic": True})
    tree = page(made({"North": 2, "South": 1}, metric="balance", catalog=catalog))
    for words_ in ("1 January 2025 to 31 December 2025", "read at 31 December 2025", "Starts in April"):
        assert words_ in text(tree, "//*[@id='method']")
    assert "Synthetic data" in text(tree, "//header")


def test_a_pie_of_negatives_is_never_drawn():
    case = CASES["negatives"]
    with pytest.raises(Invalid, match="not parts of a whole"):
        html_of(case, charts={0: "pie"})


def test_another_process_writes_the_same_bytes():
    script = (
        "import sys; from tests.reports.test_document import CASES, html_of;"
        "sys.stdout.buffer.write(html_of(CASES['trend by branch']).encode())"
    )
    other = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)
    assert other.stdout.decode() == html_of(CASES["trend by branch"])


def test_both_languages_fill_the_same_slots():
    for key, english in words("en").items():
        assert sorted(re.findall(r"{\w+}", english)) == sorted(re.findall(r"{\w+}", words("fr")[key])), key
