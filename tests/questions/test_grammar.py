"""The grammar's own examples, the manual's, and what holds of any text."""

import random
import re
from datetime import timedelta
from decimal import Decimal

import pytest

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Refusal
from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.tokens import tokenize
from iris_wot.questions import MAX_QUESTION, Decline, read_question, understand, validate_query, word_query
from iris_wot.questions.grammar import QUESTIONS
from iris_wot.questions.lexicon import lexicon_of
from iris_wot.questions.parse import parse
from iris_wot.questions.proposal import substance
from iris_wot.warehouse.periods import between, containing
from iris_wot.warehouse.source import Value
from tests.support.importing import bring
from tests.support.loan_tape import plain_tape
from tests.support.readings import CATALOGS, brief, converse, labelled, source
from tests.support.shared import ROOT


def reads(production, text, catalog, without=""):
    lexicon, tokens = lexicon_of(source(catalog)), tokenize(text)
    senses = lexicon.senses(text, tokens, ())
    charts = (
        Chart(QUESTIONS, each, text, tokens, senses, lexicon, production.makes, without=without) for each in LANGUAGES
    )
    return {value for chart in charts for value in chart.readings}


def test_each_example_needs_its_production():
    assert len({each.name for each in QUESTIONS.productions}) == len(QUESTIONS.productions)
    bring("loan_id,balance,student,dpd,state,objet\nL1,10,Yes,0,TX,Locatif\nL2,20,No,45,GA,Auto\n", name="flagged")
    catalogs = (*CATALOGS, "demo local", plain_tape(), "flagged")
    idle = [
        f"{each.name}: {text}"
        for each in QUESTIONS.own
        for text in each.examples
        if not any(reads(each, text, name) - reads(each, text, name, each.name) for name in catalogs)
    ]
    assert not idle, "\n".join(idle)


def manual_questions():
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        text = path.read_text()
        for line in (line for line in text.splitlines() if not line.startswith("$ ")):
            asked = re.search(r"""(?:iris ask(?: --\S+ [\w.]+)* |\.ask\(|"question": ?| ask: )"([^"]{8,})\"""", line)
            named = re.search(r"""catalog[ =":]+(\w+)""", line)
            if (
                asked
                and "follows" not in line
                and "--web" not in line
                and "web" not in line
                and not re.search("memo|note de crédit", asked[1].lower())
            ):
                yield named[1] if named else "demo", asked[1]
    section = (ROOT / "docs/questions.md").read_text().split("## ")[1]
    yield from (("demo", text) for text in re.findall(r"`([^`]+)`", section))
    for table in (ROOT / "docs/analyses.md").read_text().split("| Ask |")[1:]:
        cells = [line.split("|")[1] for line in table.split("\n\n")[0].splitlines()[2:]]
        yield from (("demo", text) for cell in cells for text in re.findall(r"`([^`]+)`", cell))


def test_the_manuals_examples_are_understood():
    examples = [(catalog, text) for catalog, text in manual_questions() if catalog in CATALOGS]
    assert len(examples) > 20
    found = ((text, understand(text, source(f"{catalog} {OWNER_NAME}")).outcome) for catalog, text in examples)
    declined = [text for text, outcome in found if isinstance(outcome, Decline)]
    assert [text for text in declined if not parse(text, source("demo"), goal="open_turn").chart.readings] == []


def test_the_manuals_follow_ups_and_periods_are_understood():
    sections = dict(part.split("\n", 1) for part in (ROOT / "docs/questions.md").read_text().split("\n## ")[1:])

    def examples(title):
        cells = [line.split("|")[1] for line in sections[title].splitlines() if line.startswith("| `")]
        return [text for cell in cells for text in re.findall(r"`([^`]+)`", cell)]

    turns = [("NPL ratio by branch in 2025", text) for text in examples("Follow-ups and reviewers' notes")]
    turns += [(f"Amount lent, {text}",) for text in examples("Periods")]
    assert len(turns) > 20
    assert [each for each in turns if isinstance(converse(source("demo"), *each), Decline)] == []


def random_query(rng, data):
    catalog = data.catalog
    first = rng.choice(list(catalog.metrics))
    metrics = [first, *rng.sample([n for n, m in catalog.metrics.items() if m.fact == catalog.metrics[first].fact], 1)]
    metrics, cuts = metrics[: rng.choice((1, 1, 2))], list(catalog.cuts(first))
    covered = data.coverage[catalog.metrics[first].fact]
    days = covered.snapshots or [
        covered.first + timedelta(n) for n in range(0, (covered.last - covered.first).days, 17)
    ]
    step, ends = rng.choice(("year", "half", "quarter", "month")), sorted(rng.choices(days, k=2))
    periods = rng.choice(
        (
            [],
            [containing(ends[0], step)],
            [containing(day, step) for day in ends],
            [between(ends[0], ends[1] + timedelta(1))],
        )
    )
    filters = []
    for name in rng.sample(cuts, rng.choice((0, 1, 2))):
        values = rng.sample(data.values[name], min(len(data.values[name]), rng.choice((1, 1, 2, 3))))
        keys = [value.key for value in values if value.key]
        filters.append(
            {"dimension": name, "values": [v.name for v in values], "keys": keys, "exclude": rng.random() < 0.3}
        )
    bound = {
        "metric": metrics[-1],
        "op": rng.choice((">", ">=", "<", "<=", "=")),
        "value": Decimal(rng.choice(("0.05", "2000", "1234567.5", "0", "-3"))),
    }
    return {
        "language": rng.choice(LANGUAGES),
        "metrics": metrics,
        "dimensions": rng.sample(cuts, rng.choice((0, 1, 1, 2))),
        "periods": [each.model_dump() for each in periods],
        "grain": rng.choice((None, None, None, "year", "quarter")),
        "filters": filters,
        "thresholds": [bound] * (rng.random() < 0.25),
        "rank": {"metric": first, "count": rng.choice((1, 3, 10)), "order": rng.choice(("top", "bottom"))}
        if rng.random() < 0.25
        else None,
    }


AWKWARD = (
    "R&D",
    "and",
    "Top 5",
    "by region",
    "2024",
    "A, B and C",
    "north",
    "North",
    "Total",
    "not Lyon",
    "St. Ives",
    "-1",
)


@pytest.mark.parametrize("catalog", [*CATALOGS, "awkward"])
def test_every_query_parses_back_from_its_wording(catalog, count=120):
    data, rng, tried, lost = source("demo" if catalog == "awkward" else catalog), random.Random(12), 0, []
    if catalog == "awkward":
        names = tuple(Value(name=name) for name in AWKWARD)
        data = data.model_copy(update={"values": data.values | dict.fromkeys(("branch", "sector", "region"), names)})
    for _ in range(count):
        try:
            query = validate_query(random_query(rng, data), data)
        except Refusal:
            continue
        tried += 1
        back = read_question(words := word_query(query, data), data)
        if isinstance(back, Decline) or substance(back, data) != substance(query, data):
            lost.append((words, back.reason[:80] if isinstance(back, Decline) else brief(back)))
    assert tried > count // 4 and lost == []


MEANINGFUL = ("flagged", "not", "cash", "target", "closed", "median", "net", "pending", "never", "refusés", "zebra")


def test_a_meaningful_word_inside_an_understood_question_is_never_ignored():
    rng, ignored = random.Random(3), []
    questions = [row for row in labelled("metrics", "filters", "periods", "selections") if len(row[1]) == 1]
    analyses = [row for row in labelled("analyses") if len(row[1]) == 1]
    for catalog, (question,), reading in rng.sample(questions, 150) + random.Random(4).sample(analyses, 100):
        words = question.split()
        words.insert(rng.randrange(len(words) + 1), rng.choice(MEANINGFUL))
        if brief(read_question(" ".join(words), source(catalog))) == reading != "needs_input":
            ignored.append(" ".join(words))
    assert ignored == []


def test_any_jumble_is_declined_or_read_as_a_query_that_the_catalog_accepts():
    rng, data = random.Random(5), source("berka")
    pool = [
        word for _, turns, _ in labelled("filters", "periods", "selections", "analyses") for word in turns[-1].split()
    ]
    previous = read_question("top 3 regions by amount lent in 1997", data)
    for _ in range(150):
        text = " ".join(rng.choices(pool, k=rng.randint(1, 5)))
        for outcome in (read_question(f"amount lent {text}", data), read_question(text, data, previous=previous)):
            queries = [each.query for each in outcome.suggestions] if isinstance(outcome, Decline) else [outcome]
            assert all(substance(validate_query(each, data), data) == substance(each, data) for each in queries), text


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "???",
        "🙂",
        "9" * MAX_QUESTION,
        "loans and " * 5000,
        "loans and " * 199,
        "1997, " * 300,
        "'; DROP TABLE x",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_what_is_no_question_is_declined_briefly(text):
    outcome = read_question(text, source("berka"))
    assert outcome.outcome == "unsupported"
    assert len(outcome.reason) < 1000
