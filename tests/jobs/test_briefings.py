"""What the models of a job are shown, and the words that they may take from the query."""

from dataclasses import replace
from decimal import Decimal

import pytest

from iris_wot.jobs.writing import Writing
from iris_wot.reports.briefing import about, codes, plain
from iris_wot.reports.content import Writer
from iris_wot.reports.draft import Submission
from iris_wot.warehouse.query import Filter, Rank, Threshold
from tests.support.desk import work
from tests.support.documents import html_of, job_for, reviewed, write_report
from tests.support.model import ScriptedModel, calls, draft_in
from tests.support.summaries import CATALOG, made

ROWS = {"North": (500, 40), "South": (300, 12), "East": (200, 2), "West": (100, 1)}
OVER = {"metrics": ("loss_rate",), "thresholds": (Threshold(metric="loss_rate", op=">", value=Decimal("0.03")),)}
PASSING = made(ROWS, prior={"North": (450, 9), "South": (310, 3)}, shown=(0, 1), asked=OVER)
TOP = made(ROWS, shown=(0, 1), asked={"rank": Rank(metric="lent", count=2)})


def written(case, **places):
    writing = Writing(job_for(case))
    given = Submission.model_validate(writing.draft.submission.model_dump(mode="json") | places)
    return writing.content(given, Writer(kind="model", name="m"))


def blockers(case, content):
    return [each.rule for each in reviewed(case, content).findings if each.severity == "blocker"]


def prompt_of(agent, case):
    content = write_report(case.query, case.summary)
    bag = case.bag | {"report_content": content, "report_html": {"html": html_of(case, content, question="")}}
    with ScriptedModel(**{agent: [calls(stop={"outcome": "failed", "reason": "Seen."})]}) as model:
        work(agent, bag=case.bag if agent == "generate" else bag, model=model)
        return model


@pytest.mark.parametrize(
    ("case", "title", "held"),
    [
        (PASSING, "Branches with a loss rate above 3%", False),
        (PASSING, "Branches with a loss rate above 4%", True),
        (PASSING, "Branches with a loss rate below 3%", True),
        (PASSING, "Branches with an amount lent above 3%", True),
        (PASSING, "East, a worry above 3%", True),
        (TOP, "Top 2 branches by amount lent", False),
        (TOP, "A look at the 2 largest branches", False),
        (TOP, "Top 3 branches by amount lent", True),
        (TOP, "Bottom 2 branches by amount lent", True),
        (TOP, "2 branches to worry about", True),
    ],
)
def test_a_title_may_repeat_how_the_query_chose_its_groups(case, title, held):
    assert bool(blockers(case, written(case, title=title))) == held


def test_the_threshold_is_no_licence_outside_a_heading():
    assert blockers(PASSING, written(PASSING, executive_summary="Worryingly, it hovers above 3%."))


def test_the_rules_title_gives_the_threshold_and_their_draft_says_each_thing_once():
    assert write_report(PASSING.query, PASSING.summary).title == "Branches with a loss rate above 3%, 2025"
    french = PASSING.query.model_copy(update={"language": "fr"})
    assert write_report(french, PASSING.summary).title.startswith("Agences avec un taux de perte supérieur à 3")
    points = draft_in(prompt_of("generate", PASSING).asked("generate")[0])["executive_summary"]
    said = [str(point["claims"]) for point in points]
    assert len(said) == len(set(said))
    assert [claim["above"] for point in points for claim in point["claims"] if "above" in claim] == [0.03]


@pytest.mark.parametrize(
    ("prior", "branch", "end", "words"),
    [
        ({"North": 10, "South": 40}, "North", "high", "largest increase"),
        ({"North": 10, "South": 40}, "South", "low", "largest decrease"),
        ({"North": 51, "South": 40}, "North", "high", "most positive change"),
        ({"North": 10, "South": 29}, "South", "low", "most negative change"),
    ],
)
def test_a_lone_rank_by_change_says_its_direction_where_the_sign_allows(prior, branch, end, words):
    case = made({"North": 50, "South": 30}, prior=prior)
    rank = {"claims": [{"kind": "rank", "metric": "lent", "of": {"branch": branch}, "by": "gap", "end": end}]}
    content = written(case, title=rank, executive_summary=rank)
    assert words in content.title
    assert [words in each.text for each in content.sentences["executive_summary"]] == [True]
    assert blockers(case, content) == []


def test_the_reviewer_sees_prior_values_and_what_the_rows_leave_out():
    prompt = prompt_of("compliance", PASSING).prompt("compliance")
    assert '["North", "500", "0.08", "450", "0.02"]' in prompt
    assert "All 2 rows. The query's top N or threshold kept these 2 of 4 groups" in prompt
    assert all(name in prompt for name in ("wording-fair", "request-answered", "not handoff_agent"))


def test_the_reviewer_sees_cautions_and_the_day_of_a_stock():
    case = made({"North": 50, "South": 30}, metric="balance", suppressed=2)
    closed = case.summary.current.model_copy(update={"closing": CATALOG.as_of})
    case = replace(case, summary=case.summary.model_copy(update={"current": closed}))
    prompt = prompt_of("compliance", case).prompt("compliance").replace("\xa0", " ")
    assert '"at 31 December 2025": "80"' in prompt
    assert "withheld" in prompt.partition('"cautions"')[2].partition("]")[0]


def test_a_filtered_part_says_so_without_a_reading():
    case = made({"North": 50}, asked={"filters": (Filter(dimension="product", values=("Cards",)),)})
    assert about(job_for(case).answer)["filters"] == [{"only": {"product": ("Cards",)}}]


def test_numbers_are_shown_plainly():
    given = ("0E-10", "-3704976.0000000000", "1.2E+3", "0.0300", "-0.00")
    assert [plain(Decimal(each)) for each in given] == ["0", "-3704976", "1200", "0.03", "0"]


def test_a_code_is_shown_with_its_first_alias():
    product = CATALOG.dimensions["product"].model_copy(update={"aliases": {"D": ("in debt", "x"), "Cards": ("y",)}})
    catalog = CATALOG.model_copy(update={"dimensions": {"product": product}})
    assert codes(catalog, [("product", key) for key in ("D", "E", "Cards")]) == {"product": {"D": "in debt"}}
