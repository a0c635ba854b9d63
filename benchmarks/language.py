"""How long a question takes to read, beside 100,000 values, and what the longest allowed texts cost."""

import random
import statistics
import time

from benchmarks.measuring import Row
from iris_wot.questions import MAX_QUESTION, Decline, read_question
from iris_wot.warehouse.source import Value
from tests.support.readings import labelled
from tests.support.warehouse import source

VALUES = 100_000
#: Repeated up to the limit. Each has many derivations, or many senses to a word.
WORST = ("loans and ", "in Lyon, ", "by branch ", "1997, ", "the ", "one ", "Lyon or ", "total loans of ", "deposits? ")


def seconds(text, data):
    start = time.process_time()
    outcome = read_question(text, data)
    return time.process_time() - start, outcome


def large():
    rng, data = random.Random(1), source("demo")
    syllables = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
    names = {" ".join("".join(rng.choices(syllables, k=3)).title() for _ in range(2)) for _ in range(VALUES)}
    branches = (*data.values["branch"], *(Value(name=name) for name in sorted(names)))
    return data.model_copy(update={"values": data.values | {"branch": branches}})


def rows():
    data = large()
    lines = labelled("metrics", "filters", "periods", "selections")
    questions = [turns[0] for catalog, turns, _ in lines if catalog == "demo"]
    questions += [f"NPL ratio by sector in {value.name} in 2025" for value in data.values["branch"][-20:]]
    first, _ = seconds(questions[0], data)
    for question in questions:
        seconds(question, data)
    times = [seconds(question, data) for question in questions]
    assert not any(isinstance(outcome, Decline) for _, outcome in times)
    median, slowest = (1000 * each([spent for spent, _ in times]) for each in (statistics.median, max))
    found = f"median {median:.1f} ms, slowest {slowest:.1f} ms; {first:.1f} s to index them, once"
    longest = max(seconds((text * MAX_QUESTION)[:MAX_QUESTION], data)[0] for text in WORST * 2)
    return [
        Row(f"Reading a question, with {VALUES:,} values", "under 20 ms", found, slowest < 20),
        Row(
            f"The worst text of {MAX_QUESTION:,} characters, suggestions included",
            "under 2 s",
            f"{longest:.2f} s",
            longest < 2,
        ),
    ]
