"""A reading in one line, so that a table of questions is easy to write and to check by eye.

total_disbursed loan_count / region period:year / @1997 / owner_gender=female / loan_count>80 / top5:loan_count
"""

from iris_wot.questions import Decline, read_question
from tests.support.shared import ROOT

CATALOGS = ("berka", "demo", "fdic", "ibrd")


def brief(outcome):
    if isinstance(outcome, Decline):
        return outcome.outcome
    axes = [f"period:{outcome.grain}" if name == "period" and outcome.grain else name for name in outcome.dimensions]
    parts = [
        " ".join(sorted(outcome.metrics)),
        " ".join(sorted(axes)),
        " ".join(f"@{p.label}" for p in outcome.periods),
    ]
    parts += sorted(f"{f.dimension}{'!' * f.exclude}={'+'.join(sorted(f.values))}" for f in outcome.filters)
    parts += [f"{t.metric}{t.op}{t.value}" for t in outcome.thresholds]
    if rank := outcome.rank:
        parts.append(f"{rank.order}{rank.count}" + f":{rank.metric}" * (len(outcome.metrics) > 1))
    return " / ".join(part for part in parts if part)


def converse(source, *turns):
    """The outcome of the last turn, each following the one before as the hive would have it."""
    previous, earlier = None, []
    for turn in turns:
        outcome = read_question(turn, source, previous=previous, earlier="\n".join(earlier))
        previous = None if isinstance(outcome, Decline) else outcome
        earlier.append(turn)
    return outcome


def labelled(*kinds):
    """The catalog, turns and reading of each line of `tests/questions/readings/KIND.txt`."""
    for kind in kinds:
        for line in (ROOT / f"tests/questions/readings/{kind}.txt").read_text().splitlines():
            if line.startswith("["):
                catalog = line.strip("[]")
            elif " => " in line and not line.startswith("#"):
                question, reading = line.split(" => ")
                yield catalog, question.split(" >> "), reading
