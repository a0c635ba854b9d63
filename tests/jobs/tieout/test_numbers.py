"""Each number's status, on the demo bank in the third quarter of 2026. The values were summed from its raw rows."""

import random
from decimal import Decimal
from itertools import groupby
from operator import itemgetter

import pytest

from iris_wot.jobs.tieout.files.formats import read_paper
from iris_wot.jobs.tieout.numbers import Passage, Tie
from tests.support.labelled_papers import counted, edition
from tests.support.shared import cases
from tests.support.tying import TAPE, against_run, is_clean, labelled, scored, statuses, tied
from tests.support.warehouse import load_files, small_catalog


def paper(markdown):
    return read_paper(markdown.encode(), "paper.md").passages


def told(*given, **more):
    return " ".join(status.replace("proved", "tied") for _, status in statuses(*given, **more))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cost of risk was 91bp (Q3 2025: 1.12%).", "tied tied"),
        ("The cost of risk was 51bp.", "differs"),
        ("The loan book grew 5.7% QoQ and 28.5% year-over-year.", "tied tied"),
        ("The loan book grew 28.5% QoQ and 28.5% YoY.", "differs tied"),
        ("Write-offs were €868k (€584k).", "tied tied"),
        ("Deposits increased €22.5 million (2.9 percent).", "tied tied"),
        ("Deposits decreased €22.5 million.", "differs"),
        ("The NPL ratio improved by 5bp.", "differs"),
        ("The NPL ratio rose 0.05 points, from 2.61% to 2.65%.", "tied tied tied"),
        ("The loan book of Paris and Lyon was €121.7m and €113.9m respectively.", "tied tied"),
        ("The loan book of Lyon and Paris was €121.7m and €113.9m respectively.", "differs differs"),
        ("Loans and deposits stood at €966.5m and €796.2m respectively.", "tied tied"),
        ("NPLs are 2.65% of the loan book.", "tied"),
        ("Term deposits reached €275.0m.", "tied"),
        ("The loan book was €967m, or €0.97bn, and not far from it was Lyon.", "tied tied"),
        ("The loan book was €966m.", "differs"),
        ("The loan book was $966.5m.", "untied"),
        ("Lyon had a strong quarter. The loan book grew 7.8%. It now stands at €113.9m.", "tied tied"),
        ("Lending was €88.5m in Q1, after €87.7m in Q3 2025.", "tied tied"),
        ("The loan book was €802.6m in Q4 2025 and €914.4m in Q2.", "tied tied"),
        ("Lending was €86.8m in Q3'26 and €87.7m in 3Q25.", "tied tied"),
        ("Les dépôts ont augmenté de 22,5 M€ (2,9 %), à 796,2 M€.", "tied tied tied"),
        ("Les dépôts ont baissé de 2,9 %.", "differs"),
        ("NPL ratio in Lyon was 2.1%, up 51bp QoQ", "differs differs"),
        ("The NPL ratio stood at 2.65%, from 2.61% in June.", "tied tied"),
        ("The NPL ratio stood at 2.61%, from 2.61% in June.", "differs tied"),
        ("Le taux de douteux atteint 2,65 %, après 2,61 % au T2 et 2,36 % au T1.", "tied tied tied"),
        ("Deposits were above the June level of €773.7m.", "tied"),
        ("New lending was €86.8m against a budget of €86.1m.", "tied tied"),
        ("New lending was €86.8m against a budget of €87.0m.", "tied differs"),
        ("Loan growth slowed to 5.7% from 6.3% in Q2.", "tied tied"),
        ("Loans grew 5.7% and deposits 2.9%.", "tied tied"),
        ("The loan book grew by €52.1m, with mortgages contributing €29.0m.", "tied tied"),
        ("Mortgage NPLs are €4.1m, or 0.8% of mortgages.", "tied tied"),
        ("Construction is 8.5% of the book but 49% of NPLs.", "tied tied"),
        ("The Stage 2 ratio rose 47bp to 7.05%.", "tied tied"),
        ("Lyon is the star, with a loan book of €119.3m.", "differs"),
        ("Excluding Marseille, the NPL ratio would be 1.72%.", "differs"),
        ("Provisions against SME loans were raised by €1.3m to €8.2m.", "tied tied"),
        # Sentences that lean on one another.
        ("In Q2 the NPL ratio had risen 25bp. In Q3 it rose 5bp.", "tied tied"),
        ("In June the NPL ratio was 2.61%. It is now 2.65%.", "tied tied"),
        ("In June the NPL ratio was 2.61%. It is now 2.61%.", "tied differs"),
        ("At its July meeting the committee asked for an update. The NPL ratio is 2.63%.", "differs"),
        ("We expect growth to slow in Q4 2026. The NPL ratio is 2.65%.", "tied"),
        ("Marseille's NPL ratio is 14.6%. Coverage is 44.8%. Provisions are €6.2m.", "tied untied untied"),
        ("Lending in 2025 was €343.4m. Deposits grew. The cost of risk was €7.1m.", "tied untied"),
        # A number that is in the data, and that the words do not name.
        ("The loan book in Lyon was €121.7m.", "differs"),
        ("Fee income was €966.5m.", "untied"),
        ("Deposits were €796.2m, and staff turnover rose 2.9%.", "tied untied"),
        ("The loan book in Atlantis was €966.5m.", "untied"),
        ("Uninsured deposits were €796.2m.", "untied"),
        ("We expect deposits of €796.2m.", "untied"),
        # These may all be true.
        ("Deposits should reach €850m next year.", "untied"),
        ("Adjusted for the sale, deposits were €780m.", "untied"),
        ("Deposits were €780m on a like-for-like basis.", "untied"),
        ("Deposits averaged €785m over the quarter.", "untied"),
        ("The loan book rose 28.5%.", "untied"),
        ("The bank opened 410 accounts.", "untied"),
        ("The largest loan was €2.1m.", "untied"),
        ("The NPL ratio for the French banking sector is 2.1%.", "untied"),
        ("Deposits of over €100k make up 40% of deposits.", "untied untied"),
        ("The loan book includes €12m of restructured loans.", "untied"),
        ("Repayments reduced the loan book by €34m.", "untied"),
        ("New customers brought €9m of deposits.", "untied"),
        ("Marseille contributed €1.3m to the rise in NPLs.", "untied"),
        ("Lyon accounted for 16% of the growth in the loan book.", "tied"),
        ("Deposits started the quarter at €773.7m.", "untied"),
        ("The NPL ratio peaked at 2.9%.", "untied"),
        ("Loans more than 90 days past due were €25.6m.", "untied"),
        ("One loan of €1.2m defaulted in Lyon.", "untied"),
        ("The industry's NPL ratio is 2.1%.", "untied"),
        ("Deposits were €796.2m (budget: €800m).", "tied untied"),
        ("Provisions of €1.3m were booked in the quarter.", "untied"),
        ("New NPLs were €24.1m.", "untied"),
        ("Net loans were €950.2m.", "untied"),
        ("Marseille added 12bp to the NPL ratio.", "untied"),
        ("Despite the improvement in Versailles, the NPL ratio rose to 2.65%.", "untied"),
        ("The increase in NPLs was smaller than in Q2 (€3.5m).", "untied"),
        ("Lyon is the star on a like-for-like basis, with a loan book of €110m.", "untied"),
        ("The leasing arm had a poor quarter. The NPL ratio was 4.1%, up 51bp QoQ.", "untied untied"),
    ],
)
def test_a_sentence(text, expected):
    assert told(text) == expected, tied(text).numbers


def test_a_number_that_differs_has_the_value_and_says_if_it_is_last_periods():
    stale, wrong = tied("The loan book stood at €914.4m.\nDeposits were €800.0m.").numbers
    assert (stale.status, stale.value, stale.stale) == ("differs", "966531892", True)
    assert stale.note == "It is last period's figure: Outstanding balance, 2026-06-30."
    assert (wrong.status, wrong.reading, wrong.stale) == ("differs", "Deposit balance, 2026-09-30", False)
    assert wrong.shown == "EUR 796,169,761 (796.17m)"


def test_a_number_is_proved_only_with_its_whole_sentence():
    assert statuses("Paris had the highest outstanding balance, at €121.7m.") == [("€121.7m", "proved")]
    assert statuses("Lyon had the highest outstanding balance, at €113.9m.") == [("€113.9m", "tied")]


def test_dates_labels_and_list_numbers_are_no_figures():
    text = (
        "# 2.1 Stage 2 under IFRS 9\n\n1. See Table 3 on page 12, and note 4 [1].\n\nThe meeting of 14 October 2026 "
        "(14:30) covered Q3, FY25, 9M 2026, 30/09/2026, CET1, rule CP-1.01, the top 10 branches and 90 days past due."
    )
    assert statuses(paper(text)) == []
    assert statuses("Draft · IRIS 20481733 · SHA-256 810472952302") == []


def test_headings_and_table_headers_name_a_figure():
    text = """\
# Risk committee

## Lyon

The loan book rose 7.8%.

## Key figures

| EUR m | Q3 2026 | Q2 2026 | Change | % | YoY |
| --- | --- | --- | --- | --- | --- |
| Loan book | 966.5 | 914.4 | 52.1 | 5.7 | 28.5% |
| of which mortgages | 523.3 | 494.2 | 29.0 | 5.9 | 34.0% |
| New lending | 86.8 | 87.0 | (0.2) | (0.3) | -1.1% |
| NPL ratio | 2.65% | 2.61% | +5bp | | |
| Number of loans | 9,124 | 8,672 | 452 | 5.2 | |
| Deposits | 773.7 | 773.7 | | | |
| Fee income | 966.5 | | | | |

## Loan book by branch (€k)

| # | Branch | Balance | Share | NPL ratio (%) |
| --- | --- | --- | --- | --- |
| 1 | Paris | 121,711 | 12.6% | 1.73 |
| 2 | Lyon | 113,892 | 11.8% | 1.23 |
| | Other | 730,929 | | |
| | Total | 966,532 | | 2.65 |
"""
    numbers = tied(paper(text)).numbers
    left = [(each.text, each.status, each.stale) for each in numbers if each.status not in ("proved", "tied")]
    assert left == [("773.7", "differs", True), ("966.5", "untied", False), ("730,929", "untied", False)], numbers
    assert len(numbers) == 35


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["€m | Sep-26 | Jun-30 | Dec-25", "Loan book | 966.5 | 914.4 | 802.6"], "tied tied tied"),
        (["€m | Sep-26 | Jun-26", "Cost of risk | 2.2 | 0.6"], "untied tied"),
        (["€m | Q3 2026 | Q2 2026 | Change | 9M 2026", "Lending | 86.8 | 87.0 | -0.3% | 262.2"], "tied tied tied tied"),
        (["Stage | Exposure (€m) | % of total", "1 | 872.8 | 90.3%", "2 | 60.2 | 7.1%"], "tied tied differs tied"),
        (["Pool | Exposure (€m)", "1 | 872.8", "2 | 68.2"], "untied untied untied untied"),
        (["€m | Actual | Budget", "Lending | 86.8 | 86.1", "Deposits | 796.2 | 800.0"], "tied tied tied untied"),
        (["€m | Q3 2026 | Change", "Provisions | (16.3) | (1.3)", "New NPLs | 4.1 | "], "untied untied untied"),
        (["Ratio | Q3 2026", "Industry NPL ratio | 2.1%", "Net NPL ratio | 1.5%"], "untied untied"),
    ],
)
def test_a_table(lines, expected):
    rows = [lines[0], " | ".join("---" for _ in lines[0].split("|")), *lines[1:]]
    assert told(paper("\n".join(f"| {row} |" for row in rows))) == expected


def test_a_headings_unknown_words_leave_doubt_until_its_numbers_fit():
    wrong, right = "The NPL ratio was 4.1%.", "Deposits were €796.2m. NPLs were €25.6m. Lending was €86.8m."
    assert told(paper(f"# Dashboard\n\n{wrong}")) == "untied"
    assert told(paper(f"# Dashboard\n\n{right}\n\n{wrong}")) == "tied tied tied differs"


def test_the_banks_figure_is_not_that_of_the_branch_in_the_heading():
    assert told(paper("# Marseille\n\nThe bank's coverage is 42.9%. The branch's coverage is 41.9%.")) == "tied differs"


def test_a_paragraph_on_a_later_year_stays_in_it():
    text = "The bank lent CZK 24.9m in 1998. Lending was CZK 8.09m in Q1. It fell 15.7% in Q2."
    assert told(f"{text} The first half made up 60% of lending.", "berka", "1997") == "tied tied tied tied"


@pytest.mark.parametrize("given", [("committee.docx", "demo", "2026-Q3"), ("market.pptx", "fdic", "2023")])
def test_a_whole_paper(given):
    found = edition(*given)
    assert counted(found).keys() == {("true", "tied"), ("stale", "differs"), ("foreign", "untied")}
    assert all(number.stale for truth, number in found if truth == "stale")


@pytest.mark.parametrize(
    ("given", "least"), [(("monthly.docx", TAPE, "2026-08"), 42), (("bilan.pptx", "berka", "1996"), 26)]
)
def test_a_paper_with_words_that_are_not_known(given, least):
    found = counted(edition(*given))
    assert found["true", "tied"] >= least
    assert not found.keys() & {("true", "differs"), ("stale", "tied"), ("foreign", "tied"), ("foreign", "differs")}


def test_a_charts_points_are_fetched_as_one_trend():
    balances = {"Q3 2025": "751880419", "Q4 2025": "802.604803", "Q2 2026": "914409856", "Q3 2026": "966000000"}
    chart = {"kind": "point", "headings": ("Encours de crédits",)}
    found = tied([Passage(text=value, row=(name,), **chart) for name, value in balances.items()])
    assert [each.status for each in found.numbers] == ["tied", "untied", "tied", "differs"]
    assert [part.query.dimensions for part in found.parts] == [("period",)]


def test_nothing_outside_the_scope_is_known():
    def notes(text):
        return [(n.status, n.value, n.note) for n in tied(text, scope={"branch": ("Lyon",)}).numbers]

    assert notes("The loan book in Lyon was €113.9m.")[0][0] in ("tied", "proved")
    assert notes("The loan book in Lyon was €110.0m.")[0][0] == "differs"
    assert notes("The loan book in Paris was €121.7m.") == notes("The loan book in Paris was €100.0m.")
    assert notes("The loan book in Paris was €121.7m.") == [("untied", None, "The data has no “Paris”.")]
    [(status, _, note)] = notes("The loan book was €966.5m.")
    assert status == "untied" and "966" not in note and "scope" in note


def test_a_withheld_figure_gives_the_same_answer_to_any_guess(tmp_path):
    rows = [("Big", 100)] * 6 + [("Mid", 50)] * 5 + [("Wide", 70)] * 9 + [("Tiny", 777)]
    loans = "id,day,branch,amount\n" + "".join(f"{at},2024-03-05,{b},{n}\n" for at, (b, n) in enumerate(rows))
    catalog = small_catalog("guarded_tie", min_cell=3)
    catalog["metrics"]["lent"]["label"] = "amount lent"
    catalog["metrics"]["balance"]["label"] = "balance"
    catalog["facts"]["book"]["subject"] = catalog["facts"]["lending"]["subject"] = "id"
    load_files(tmp_path, catalog, loans=loans)
    forms = ("Tiny lent €{}.", "Tiny lent €{} more than Big.", "Excluding Tiny, the amount lent was €{}.")
    for form, right in zip(forms, (777, 177, 1480), strict=True):
        true, false = (tied(form.format(guess), "guarded_tie", "2024-03") for guess in (right, right + 9))
        [one], [other] = true.numbers, false.numbers
        assert (one.status, one.value, true.parts) == ("untied", None, ()) and "withheld" in one.note
        assert (other.status, other.note) == (one.status, one.note)
    assert told("Wide lent €630.", "guarded_tie", "2024-03") == "tied"


def test_a_persons_ties_hold_for_the_next_edition():
    june = "In Q2 2026 the franchise rose to €773.7m, served by 410 staff."
    franchise, staff = tied(june, default="2026-Q2").numbers
    assert (franchise.status, staff.status) == ("untied", "untied")
    ties = [Tie(anchor=franchise.anchor, question="Deposits", by="kim"), Tie(anchor=staff.anchor, source="HR")]
    assert told(june, default="2026-Q2", ties=ties) == "tied untied"
    now, staff = tied(
        "Good news.\nIn Q3 2026 the franchise climbed to €796.2m, served by 415 staff.", ties=ties
    ).numbers
    assert (now.status, Decimal(now.value), now.note) == ("tied", 796169761, "Tied by kim to “Deposits”.")
    assert staff.note == "From elsewhere: HR."
    [old, _] = tied("In Q3 2026 the franchise rose to €773.7m, served by 415 staff.", ties=ties).numbers
    assert old.status == "differs"
    several = [Tie(anchor=franchise.anchor, question="Deposits by branch")]
    assert tied(june, ties=several).numbers[0].note.endswith("Its answer is not one figure.")


@pytest.mark.parametrize("name", ["commentary", "first", "second", "third", "fourth"])
def test_bankers_prose(name):
    count, found = scored(name)
    assert len(found["missed"]) <= 0.15 * count and not found["contradicted"] and not found["twins_passed"]


@pytest.mark.parametrize("name", ["commentary", "first", "second", "third", "fourth"])
def test_no_true_paragraph_is_contradicted(name):
    for run, own in groupby(labelled(name), itemgetter("catalog", "question")):
        numbers = against_run(" ".join(each["text"] for each in own), *run)
        assert not [(each.text, each.reading) for each in numbers if each.status == "differs"]


def test_false_prose_is_never_proved():
    found = {
        case["text"]: against_run(case["text"], case["catalog"], case["question"]) for case in cases("false-prose")
    }
    assert not [text for text, numbers in found.items() if any(each.status == "proved" for each in numbers)]
    assert sum(map(is_clean, found.values())) <= 10


def test_a_sentence_that_is_too_long_is_not_read():
    [number] = tied("Deposits " + "of the bank and " * 100 + "were €796.2m.").numbers
    assert (number.status, number.note) == ("untied", "Its sentence is too long. Split it.")


def test_no_text_makes_it_raise():
    chance = random.Random(3)
    words = [word for name in ("first", "second") for case in labelled(name) for word in case["text"].split()]
    words += ["(", ")", "1,23,4", "99 years earlier", "Q4 2100", "since 1900", "9" * 60, "½", "limit", "budget"] * 9

    def some(most):
        return " ".join(chance.choices(words, k=chance.randint(1, most)))

    passages = [Passage(text=some(25), headings=(some(3),)) for _ in range(400)]
    passages += [Passage(text=some(1) + "5", kind="cell", row=(some(2),), column=(some(2),)) for _ in range(200)]
    assert len(tied(passages, None, None).numbers) > 400
    assert len(tied(passages, "ibrd", "2020").numbers) > 400


@pytest.mark.parametrize("noun", ["borrowers", "complaints", "of the borrowers"])
def test_an_aside_does_not_part_a_number_from_its_noun(noun):
    granted, heading = int(tied("The number of loans granted was 5.").numbers[0].value), ["Number of loans granted"]
    assert statuses([Passage(text=f"There were {granted} (mostly small).", headings=heading)])[0][1] == "tied"
    assert statuses([Passage(text=f"There were {granted} (mostly small) {noun}.", headings=heading)])[0][1] == "untied"
