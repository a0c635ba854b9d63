"""Free text on a deal, as the memo's dialect reads it."""

import re
from pathlib import Path

from iris_wot.jobs.evidence import Evidence
from iris_wot.jobs.memo.claims import keys_of
from iris_wot.jobs.memo.grammar.dialect import MEMO
from iris_wot.jobs.memo.words import phrases
from iris_wot.jobs.registry import gather
from iris_wot.language.numbers import NUMBERS
from tests.support.deals import BREACHED, bag_of, case_of, random_deal
from tests.support.grammar import idle_examples

BAG = bag_of(case_of(BREACHED))


def worded(seeds):
    """Each sentence of the rules' memos, with a checker for it."""
    for seed in seeds:
        for language in ("en", "fr"):
            job = gather(bag := bag_of(case_of(random_deal(seed, wild=seed % 4 > 0)), language))
            checker = job.material.checker((content := job.content(bag)).figures)
            yield from ((checker, each) for own in content.sentences.values() for each in own if each.claims)


def meaning(claim):
    amount = claim.amount
    return claim.kind, claim.aspect, claim.metric, tuple(keys_of(claim).items()), claim.sign, amount.value, amount.step


def test_each_labelled_sentence_gets_its_verdict():
    allowed = {"+": {"supported"}, "-": {"contradicted"}, "?": {"contradicted", "unverifiable"}, "0": {"no_claims"}}
    lines = [line for line in Path(__file__).with_name("sentences.txt").read_text().splitlines() if line[0] != "#"]
    evidence = Evidence(BAG)
    checks = {line: evidence.check(line[2:]) for line in lines}
    assert {line: check.claims for line, check in checks.items() if check.verdict not in allowed[line[0]]} == {}


def test_each_example_needs_its_production():
    own = [each for each in MEMO.productions if each not in NUMBERS.productions]
    assert idle_examples(MEMO, own, [gather(BAG).material.checker(()).world]) == []


def test_every_wording_parses_back_to_its_claims_and_no_other_number_does():
    changed = 0
    for checker, sentence in worded(range(8)):
        [read] = checker.sentences(sentence.text)
        assert checker.check(sentence.text).verdict == "supported", sentence.text
        assert set(map(meaning, sentence.claims)) <= set(map(meaning, read.typed)), sentence.text
        for number in re.finditer(r"[1-9][\d,.\u202f]*(?=\D{0,3} \[F)", sentence.text):
            text = sentence.text
            wrong = f"{text[: number.start()]}{int(number[0][0]) % 9 + 1}{text[number.start() + 1 :]}"
            assert checker.check(re.sub(r" \[F\d+\]", "", wrong)).verdict != "supported", wrong
            changed += 1
    assert changed > 100


def test_every_form_is_read_whole():
    checker = gather(BAG).material.checker(())
    for language, (ratio, debt, of) in {
        "en": ("leverage", "debt", "of"),
        "fr": ("le levier", "la dette", "de"),
    }.items():
        say = phrases("words", language)
        slots = dict.fromkeys(("value", "limit", "severe", "headroom"), "2×") | dict.fromkeys(
            ("amount", "remedy"), "5 €"
        )
        slots |= dict.fromkeys(("breach", "rules", "cannot_assess", "findings"), "2")
        slots |= dict.fromkeys(("term", "reduce", "increase", "amounts"), debt) | {"untraced": "5%", "listed": "5%"}
        slots |= {"who": "Ben", "of_who": f"{of} Ben", "target": "Topco", "rule": ratio, "kyc": say["kyc.pending"]}
        slots |= {"bound": "maximum", "beyond": say["beyond_maximum"], "behind": say["behind"].format(who="Topco")}
        slots["holds"] = say["holds"].format(who="Ben", stake="5%", of_borrower=f"{of} Topco")
        texts = [form.format_map(slots) for form in phrases("sentences", language).values()]
        assert [text for text in texts if not next(checker.sentences(text)).typed] == []
