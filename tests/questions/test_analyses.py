"""Analyses, from the words to the rows."""

import random
from decimal import Decimal, InvalidOperation

import pytest

from iris_wot.errors import Refusal
from iris_wot.language.grammar import LANGUAGES
from iris_wot.questions import Decline, apply_notes, complete, read_question, understand, validate_query, word_query
from iris_wot.questions.proposal import substance
from iris_wot.warehouse.fetching.algebra.binding import bind
from iris_wot.warehouse.periods import containing
from iris_wot.wot.agent.desk import Stop
from tests.support.readings import brief, labelled, source
from tests.support.shared import cases
from tests.support.warehouse import answer


def holds(row, wanted):
    *labels, number = wanted
    cells, near = list(row.values()), Decimal("0.005") if abs(Decimal(number)) > 1 else Decimal("1e-8")
    return all(label in cells for label in labels) and any(
        abs(each - Decimal(number)) <= near for each in numbers(cells)
    )


def numbers(cells):
    for cell in cells:
        try:
            yield Decimal(cell)
        except (InvalidOperation, TypeError):
            continue


def rows_of(case):
    query = read_question(case["question"], source(case["catalog"]))
    try:
        return None if isinstance(query, Decline) else answer(query)[0].rows
    except Stop:
        return None


def test_the_acceptance_analyses_have_their_values():
    wrong = []
    for case in cases("analyses"):
        rows, values = rows_of(case), case["expect"].get("values")
        if rows is None or values is None:
            right = rows is values
        else:
            right = len(rows) == len(values) and all(any(holds(row, each) for row in rows) for each in values)
        wrong += [] if right else [case["id"]]
    assert wrong == []


class Dice(random.Random):
    """Makes typed analyses of a source, of which it refuses some."""

    def of(self, data):
        self.data, self.catalog = data, data.catalog
        self.fact = self.choice([name for name in self.catalog.facts if self.catalog.columns_of(name)])
        self.cuts = [name for name in self.catalog.facts[self.fact].dimensions if name != "borrower"]
        self.columns = [n for n in self.catalog.columns_of(self.fact) if self.catalog.column(n).unit != "date"]
        covered = data.coverage[self.fact]
        day, self.grain = self.choice(covered.snapshots or [covered.last]), self.choice(("year", "quarter"))
        query = {
            "language": self.choice(LANGUAGES),
            "dimensions": self.sample(self.cuts, self.choice((0, 1, 2))),
            "periods": [containing(day, self.grain).model_dump()] * (self.random() < 0.7),
            "where": [self.test()] * (self.random() < 0.2),
            "filters": [self.filter()] * (self.random() < 0.2),
        }
        if self.random() < 0.2:
            return query | self.movement(query["dimensions"][:1])
        query |= {"metrics": ["own"], "measures": {"own": {"term": self.outer(query)}}}
        if self.random() < 0.3:
            query |= {"groupings": {"cut": self.grouping()}, "dimensions": [*query["dimensions"], "cut"]}
        if query["dimensions"] and self.random() < 0.3:
            query["rank"] = {"metric": "own", "count": self.choice((1, 3)), "within": query["dimensions"][1:]}
        if query["dimensions"] and self.random() < 0.2:
            query["thresholds"] = [{"metric": "own", "op": self.choice((">", "<=")), "value": "0.05"}]
        return query

    def metric(self):
        return self.choice([name for name, each in self.catalog.metrics.items() if each.fact == self.fact])

    def test(self):
        side = self.choice(({"value": "0.05"}, {"value": 2000}, {"value": 31}))
        return {"column": self.choice(self.columns), "op": self.choice((">", ">=", "<", "<=", "=")), **side}

    def filter(self):
        name = self.choice(self.cuts)
        values = self.sample(self.data.values[name], self.choice((1, 2)))
        own = {"values": [each.name for each in values], "keys": [each.key for each in values if each.key]}
        return {"dimension": name, "exclude": self.random() < 0.2, **own}

    def grouping(self):
        dates = [name for name in self.catalog.columns_of(self.fact) if name not in self.columns]
        bands = {"kind": "bands", "of": self.choice(self.columns)}
        found = [bands, bands | {"edges": ["0.5", 2000, 50000]}, bands | {"width": 1000}]
        found += [{"kind": "date", "of": name, "grain": self.choice(("year", "month"))} for name in dates]
        return self.choice([*found, {"kind": "records", "fact": self.fact}])

    def inner(self):
        column = {"of": self.choice(self.columns)}
        return self.choice(
            (
                self.metric(),
                {"op": self.choice(("mean", "min", "max")), **column},
                {"op": "percentile", "percent": self.choice((50, 90, "99.5")), **column},
                {"op": "mean", "weight": self.choice(self.columns), **column},
                {"op": "count", "fact": self.fact, "distinct": self.choice(self.cuts)},
                {"op": "filtered", "of": self.metric(), "filters": [self.filter()]},
                {"op": "filtered", "of": self.metric(), "where": [self.test()]},
            )
        )

    def outer(self, query):
        one = self.inner()
        other = next(name for name in (self.metric(), *self.catalog.metrics) if name != one)
        before = containing(self.data.coverage[self.fact].first, self.grain).model_dump()
        dated = [before] * bool(query["periods"] and before["end"] <= query["periods"][0]["start"])
        return self.choice(
            (
                {"op": "ratio", "of": one, "per": other},
                {"op": "difference", "of": one, "less": other},
                {"op": "share", "of": one, "within": query["dimensions"][1:]},
                {
                    "op": self.choice(("change", "growth")),
                    "of": one,
                    "against": self.choice(("previous", "year", *dated)),
                },
                {"op": "running", "of": one, "months": self.choice((None, 3, 12))},
                *[{"op": "average", "of": one, "per": self.choice((None, "month"))}] * bool(dated),
                {"op": "concentration", "of": one, "along": self.choice(self.cuts), "top": self.choice((None, 10))},
                *[one] * 2 * (not isinstance(one, str)),
            )
        )

    def movement(self, by):
        along, of = self.choice([name for name in self.cuts if name not in by] or self.cuts), self.metric()
        start, end = ([value.name] for value in self.sample(self.data.values[along], 2))
        move = {"of": of, "along": along} | self.choice(({}, {"start": start, "end": end}, {"end": ["(closed)"]}))
        ends = ["from", "to"] * (not (by and "start" in move))
        moves = {"moved": {"term": {"op": "moved", **move}}, "rate": {"term": {"op": "move_rate", **move}}}
        curve = {"rate": {"term": {"op": "ever_rate", "fact": self.fact, "where": [self.test()]}}}
        vintage = {"vintage": {"kind": "date", "of": self.catalog.facts[self.fact].originated or "none"}}
        found = self.choice(
            (
                {"measures": moves, "dimensions": [*by, *ends]},
                {"measures": {"moved": {"term": {"op": "roll_forward", "of": of}}}, "dimensions": [*by, "line"]},
                {"measures": curve, "groupings": vintage, "dimensions": [*by, "vintage", "age"]},
            )
        )
        return found | {"metrics": list(found["measures"])}


@pytest.mark.parametrize("catalog", ["berka", "demo local", "fdic", "ibrd"])
def test_every_analysis_parses_back_from_its_wording(catalog, count=120, seed=7):
    data, dice, tried, lost = source(catalog), Dice(seed), 0, []
    for _ in range(count):
        try:
            query = validate_query(dice.of(data), data)
        except Refusal:
            continue
        tried += 1
        back = read_question(words := word_query(query, data), data)
        if isinstance(back, Decline) or substance(back, data) != substance(query, data):
            lost.append((words, back.reason[:80] if isinstance(back, Decline) else brief(back)))
    assert tried > count // 6 and lost == []


def parses_back(document, data):
    query = validate_query(document, data)
    back = read_question(word_query(query, data), data)
    return not isinstance(back, Decline) and substance(back, data) == substance(query, data)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("bands", [{"of": "outstanding_balance"}, {"of": "interest_rate", "width": "0.01"}])
def test_a_filter_on_bands_parses_back(bands, language):
    data = source("demo local")
    query = {"language": language, "metrics": ["loan_count"], "groupings": {"band": {"kind": "bands", **bands}}}
    labels = [
        row["band"] for row in answer(validate_query(query | {"dimensions": ["band"]}, data), reader="local")[0].rows
    ]
    for exclude in (False, True):
        kept = {"dimension": "band", "values": [*labels[:2], labels[-1]], "exclude": exclude}
        assert parses_back(query | {"filters": [kept]}, data)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("by", [["branch", "region"], ["product_type", "region", "sector"]])
@pytest.mark.parametrize("count", [1, 2])
def test_a_share_of_the_whole_ranked_within_groups_parses_back(by, count, language):
    data, measures = source("demo local"), {"own": {"term": {"op": "share", "of": "outstanding_balance"}}}
    query = {"language": language, "metrics": ["own"], "measures": measures, "dimensions": by}
    query["rank"] = {"metric": "own", "count": count, "within": by[1:]}
    assert [each.term.within for each in validate_query(query, data).measures.values()] == [()]
    assert parses_back(query, data)


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_average_over_time_with_no_period_parses_back(language):
    measures = {"own": {"term": {"op": "average", "of": "outstanding_balance"}}}
    assert parses_back({"language": language, "metrics": ["own"], "measures": measures}, source("demo local"))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Stage 2 ratio", "Share of outstanding balance for Stage 2"),
        ("Exposure by loan balance band", "bands cut at 10,000 EUR, 25,000 EUR"),
        ("Exposure by interest rate in bands of 1%", "bands of 1%"),
        ("Exposure by quarterly vintage", "a vintage is a quarter of origination date"),
        ("Exposure on loans over 100,000", "with loan balance above 100,000"),
        ("Top 2 branches by deposits in each region", "top 2 in each region by deposit balance"),
        ("Provisions walk between June and September", "opening at 30 June 2026, closing at 30 September 2026"),
        ("Stage migration", "opening at 31 October 2026, closing at 30 November 2026"),
        ("Cures in Q3", "moves along IFRS 9 stage"),
        ("Deposit growth", "as at 30 November 2026, against 31 October 2026"),
    ],
)
def test_the_reading_says_what_an_analysis_takes(question, said):
    assert said in read_question(question, source("demo local")).reading


def test_movements_have_the_shapes_that_reports_draw():
    def shape(question):
        query = read_question(question, source("demo local"))
        return query.metrics, query.dimensions

    assert shape("Stage migration by exposure") == (("outstanding_balance", "rate"), ("from", "to"))
    assert shape("Moves from stage 1 to stage 2") == (("loan_count", "rate"), ("from", "to"))
    assert shape("Roll-forward of provisions by stage") == (("provisions",), ("ifrs9_stage", "line"))
    assert shape("Vintage curves") == (("rate",), ("vintage", "age"))


@pytest.mark.parametrize(
    "question", ["Top 20 borrowers", "Exposure by borrower", "Share of the top 10 borrowers", "Les 10 plus gros prêts"]
)
def test_records_are_denied_to_a_user_without_the_right(question):
    decline = read_question(question, source("demo"))
    assert (decline.outcome, decline.choices) == ("denied", ())
    assert "right to records" in decline.reason or "droit aux enregistrements" in decline.reason


def test_borrowers_names_change_no_ordinary_question():
    kinds = ("metrics", "filters", "periods", "selections")
    asked = [(turns[0], reading) for catalog, turns, reading in labelled(*kinds) if catalog == "demo" and not turns[1:]]
    assert len(source("demo local").values["borrower"]) > 1000 and len(asked) > 50
    assert [text for text, reading in asked if brief(read_question(text, source("demo local"))) != reading] == []


def test_an_analysis_takes_a_note_and_a_why():
    data = source("demo local")
    revised = apply_notes(read_question("Exposure by sector", data), ["Add the stage 2 ratio"], data)
    assert (
        brief(revised) == "(outstanding_balance[ifrs9_stage=Stage 2]/outstanding_balance) outstanding_balance / sector"
    )
    found = understand("Why did the loan to deposit ratio fall in 2025?", data)
    assert (found.why.premise, brief(found.outcome)) == ("fall", "(outstanding_balance/deposit_balance) / @2025")
    assert understand(word_query(found.outcome, data, found.why), data).outcome.reading == found.outcome.reading


def test_a_saved_measure_reads_as_any_metric():
    data = source("demo local")
    query = read_question("Stage 2 ratio", data)
    saved = bind(query, data).catalog.metrics[query.metrics[0]]
    saved = saved.model_copy(update={"label": saved.label.model_copy(update={"en": "watch level", "fr": None})})
    catalog = data.catalog.model_copy(update={"metrics": data.catalog.metrics | {"watch_level": saved}})
    found = read_question(
        "Which branch had the biggest rise in watch level in Q3?", data.model_copy(update={"catalog": catalog})
    )
    assert brief(found) == "change(watch_level,previous) / branch / @2026-Q3 / top1"


@pytest.mark.parametrize(
    ("typed", "whole"),
    [("medi", "median loan amount"), ("stage mig", "stage migration"), ("NPL ratio by vi", "NPL ratio by vintage")],
)
def test_a_half_typed_analysis_is_completed(typed, whole):
    assert whole in complete(typed, source("demo local"))


def test_an_analysis_that_is_not_understood_is_offered_without_the_strange_words():
    decline = read_question("Median loan size by zodiac sign", source("demo local"))
    assert decline.choices[0] == "Median of loan amount"


def test_a_formula_across_two_facts_is_dated_by_both():
    query = read_question("Accounts opened minus cards issued, year by year", source("berka"))
    assert query.reading.endswith("all data, 1 January 1993 to 29 December 1998.")
