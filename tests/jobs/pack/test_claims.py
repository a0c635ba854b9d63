"""The checker shares no arithmetic with the author, nor the reader any words, so each tests the other."""

from decimal import Decimal
from random import Random

import pytest

from iris_wot.jobs.pack.agenda import Agenda, Item, Limit
from iris_wot.jobs.pack.appetite import table_of
from iris_wot.jobs.pack.claims import about_limit
from iris_wot.jobs.pack.dialect import LIMITS
from iris_wot.jobs.pack.job import PackJob
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.jobs.writing import Writing
from iris_wot.reports.draft import Point
from tests.support.grammar import idle_examples
from tests.support.multipart import NAMES, held_for, part, read_back

BOOK = {"Risky": (400, 32), "Safe": (600, 6)}
TITLES = ["Book", "Any segment", "Top 3, incl. St. Ives", "Stage 2 share", "Loss rate", "Under 5%"]
#: The parts of every pack here.
AMOUNTS, RATES, OVERALL = range(3)


def packed(limits, now=BOOK, before=BOOK, language="en", show="level", **more):
    def whole(book):
        return {(): tuple(map(sum, zip(*book.values(), strict=True)))}

    parts = [part(metric, now, before, ("branch",), language, **more) for metric in ("lent", "loss_rate")]
    summary = MultipartSummary.of([*parts, part("loss_rate", whole(now), whole(before), (), language)])
    agenda = Agenda(
        catalog="small",
        language=language,
        title="Pack",
        period=parts[0].summary.current.period,
        queries=tuple(each.query for each in summary.parts),
        sections=tuple(Item(heading="Section", part=at, show=show) for at in range(3)),
        limits=tuple(Limit(name=name, **limit) for name, limit in zip(TITLES, limits, strict=False)),
    )
    return PackJob(agenda, summary, table_of(agenda, summary.answers()))


def at_random(seed, names=NAMES):
    """Every kind of limit, often on its very edge, over groups that tie, come and go or are withheld."""
    draw = Random(seed)
    branches, amounts = draw.sample(names, 4), draw.choice([range(1, 10**9), [100, 100, 300]])

    def book():
        kept = draw.sample(branches, draw.randint(1, 4))
        return {name: (amount := draw.choice(amounts), draw.choice([0, 1, amount // 10])) for name in kept}

    def limit():
        shares = [{"part": AMOUNTS, "top": draw.randint(1, 3)}, {"part": AMOUNTS, "group": branches[0]}]
        kind = draw.choice([*shares, {"part": AMOUNTS}, {"part": RATES}, {"part": OVERALL}])
        levels = ["300", "2555000"] if kind == {"part": AMOUNTS} else ["0", "0.01", "0.1", "0.0725", "0.5", "1"]
        side, value = draw.choice(["max", "min"]), Decimal(draw.choice(levels))
        return kind | {
            "side": side,
            "value": value,
            "watch": draw.choice([None, value / 9 if side == "max" else value * 9]),
        }

    limits, hidden = [limit() for _ in range(draw.randint(0, 6))], draw.choice([0, 0, 2])
    return packed(
        limits, book(), book(), draw.choice(["en", "fr"]), draw.choice(["level", "change"]), suppressed=hidden
    )


def test_the_rules_are_never_held():
    assert not {seed: found for seed in range(60) if (found := held_for(at_random(seed), drawn=seed < 8))}


def test_every_wording_reads_back_as_its_claims():
    names = ["Lyon", "Branch 012", "retail", "A", "St. Mary's Bank, N.A."]
    aspects, misread = zip(*(read_back(at_random(seed, names)) for seed in range(24)), strict=True)
    assert not any(misread), misread
    assert set().union(*aspects) == {
        *("breach", "watch", "unknown", "value", "floor", "limit", "headroom", "worst"),
        *("breaches", "known_breaches", "limits"),
    }


@pytest.mark.parametrize("language", ["en", "fr"])
def test_an_author_may_state_a_limit_that_is_met(language):
    job = packed([{"part": OVERALL, "side": "max", "value": "0.1225"}], language=language)
    met = Point(claims=tuple(about_limit(job.ask, aspect, 0) for aspect in ("within", "value", "limit", "headroom")))
    submission = job.state().submission.model_copy(update={"executive_summary": (met,)})
    assert read_back(job, submission) == ({"within", "value", "limit", "headroom"}, [])
    assert "12.25" in Writing(job).content(submission).executive_summary.replace(",", ".")


def test_each_production_is_needed_for_its_examples():
    job = packed([{"part": RATES, "side": "max", "value": "0.075"}] * 2)
    assert not idle_examples(LIMITS, LIMITS.own, [job.material.checker(()).world])
