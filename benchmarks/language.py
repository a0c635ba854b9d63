"""How long a question and a sentence take to read, beside 100,000 values, and what the longest allowed texts cost."""

import random
import statistics
import time

from benchmarks.measuring import Row
from iris_wot.questions import MAX_QUESTION, Decline, read_question
from iris_wot.reports.claims import MAX_TEXT, Checker
from iris_wot.reports.claims.prose.reader import MAX_WORDS
from iris_wot.warehouse.source import Value
from tests.support.readings import labelled
from tests.support.summaries import made
from tests.support.warehouse import source

VALUES = 100_000
#: Repeated up to the limit. Each has many derivations, or many senses to a word.
WORST = ("loans and ", "in Lyon, ", "by branch ", "1997, ", "the ", "one ", "Lyon or ", "total loans of ", "deposits? ")
WORST_PROSE = ("in 2025 and ", "rose by 5% and ", "the share of ", "€5m, ", "was €5m (", "amount ", "2025, ", "not ")
FORMS = (
    "{} lent €{:,}.",
    "In 2025, the amount lent for {} came to €{:,}, ahead of {}.",
    "{}, at €{:,}, lent more than {}.",
)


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


def sentence_rows():
    """Against a result that has 100,000 groups."""
    names = [value.name for value in large().values["branch"][-VALUES:]]
    case = made({name: 1_000 + at for at, name in enumerate(names)})
    start = time.process_time()
    checker = Checker(case.query, case.summary)
    assert checker.check(f"{names[-1]} had the highest amount lent, and {names[0]} the lowest.").claims
    indexing = time.process_time() - start

    def timed(text):
        start = time.process_time()
        return checker.check(text).verdict, time.process_time() - start

    times = [
        timed(form.format(name, 1_000 + at, names[0])) for at, name in enumerate(names[:50]) if at for form in FORMS
    ]
    assert {verdict for verdict, _ in times} == {"supported"}
    median, slowest = (1000 * each([spent for _, spent in times]) for each in (statistics.median, max))
    found = f"median {median:.1f} ms, slowest {slowest:.1f} ms; {indexing:.1f} s to index them, once"
    texts = ("Lending " + (text * MAX_WORDS)[: 3 * MAX_WORDS] + ". " for text in WORST_PROSE)
    longest = max(timed((text * MAX_TEXT)[:MAX_TEXT])[1] for text in texts)
    return [
        Row(f"Checking a sentence, with {VALUES:,} groups", "under 20 ms", found, slowest < 20),
        Row(f"The worst prose of {MAX_TEXT:,} characters", "no blow-up", f"{longest:.1f} s", longest < 30),
    ]


def rows():
    return [*question_rows(), *sentence_rows()]


def question_rows():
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
