"""Tying out text in the test process."""

import asyncio
import re
from collections import Counter
from functools import cache

from iris_wot.jobs.tieout.numbers import Passage
from iris_wot.jobs.tieout.tying import Original, faults, tie_out
from iris_wot.questions import read_question
from iris_wot.reports.answer import Answer
from iris_wot.reports.material import Material
from tests.support.importing import bring
from tests.support.shared import ROOT, cases, shared
from tests.support.warehouse import answer, period, source, store

PROSE = ROOT / "tests/jobs/tieout/prose"
TAPE = "tied_tape"
_TWINS = re.compile(r"\{([^|]*)\|([^}]*)\}")
_rows = {}


async def select(statement):
    """Many sentences ask the same."""
    if (key := statement.model_dump_json()) not in _rows:
        _rows[key] = store().select(statement)
    return _rows[key]


@cache
def _source(catalog):
    if catalog == TAPE:
        bring(shared("data/tapes/history.csv").read_bytes(), "currency=EUR", name=TAPE, filename="history.csv")
    return source(catalog)


def tied(text, catalog="demo", default="2026-Q3", ties=(), scope=None, **more):
    """`text` is one paragraph, or passages. Every value is seen to follow from the parts."""
    passages = [Passage(text=text)] if isinstance(text, str) else text
    own = catalog and (source(catalog, scope) if scope else _source(catalog))
    default = period(default) if isinstance(default, str) else default
    found = asyncio.run(tie_out(passages, own, own and select, default, ties, **more))
    assert not list(faults(found.numbers, found.parts))
    assert all(passages[each.passage].text[each.start : each.end] == each.text for each in found.numbers)
    return found


def statuses(*given, **more):
    return [(each.text, each.status) for each in tied(*given, **more).numbers]


@cache
def run_of(catalog, question):
    query = read_question(question, _source(catalog))
    result, summary = answer(query)
    return query, Original(Material(query.language, summary.catalog.currency, [Answer(query, result, summary)]))


def against_run(text, catalog, question):
    """As `/check` does."""
    query, original = run_of(catalog, question)
    return tied(text, catalog, query, original=original).numbers


def is_clean(numbers):
    return bool(numbers) and all(each.status in ("proved", "tied") for each in numbers)


def labelled(name):
    """`[catalog: question]` starts the sentences about a run. `{5.7|6.1}` is a number, then its twin's."""
    if name == "commentary":
        return cases(name)
    found, run = [], None
    for line in (PROSE / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            run = dict(zip(("catalog", "question"), line.strip("[]").split(": "), strict=True))
        elif line:
            found.append(run | {"text": _TWINS.sub(r"\1", line), "twin": _TWINS.sub(r"\2", line)})
    return found


def scored(name):
    """The sentences of each kind of outcome, each taken alone."""
    found, total = {"missed": [], "contradicted": [], "twins_passed": [], "twins_differ": []}, Counter()
    for case in labelled(name):
        own, twin = (against_run(case[each], case["catalog"], case["question"]) for each in ("text", "twin"))
        total["all"] += 1
        found["missed"] += [(case["text"], own)] * (not is_clean(own))
        found["contradicted"] += [(case["text"], own)] * any(each.status == "differs" for each in own)
        found["twins_passed"] += [(case["twin"], twin)] * is_clean(twin)
        found["twins_differ"] += [(case["twin"], twin)] * any(each.status == "differs" for each in twin)
    return total["all"], found
