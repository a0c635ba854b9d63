"""An export ties out clean, and one edited number is caught."""

import random
import re
from functools import cache

import pytest
import yaml

from iris_wot.jobs.documents import document_of
from iris_wot.jobs.pack.job import PackJob
from iris_wot.jobs.registry import gather
from iris_wot.jobs.tieout.files.formats import read_paper
from iris_wot.jobs.tieout.tying import Original
from iris_wot.reports.content import Presentation
from iris_wot.reports.document.office import flow, slides, word
from tests.support import deals
from tests.support.relay import relay
from tests.support.shared import ROOT
from tests.support.tying import against_run, tied

QUESTIONS = {
    "report": "NPL ratio by branch in Q3 2026",
    "french": "Montant décaissé par produit et par trimestre en 2025",
    "explanation": "Why did the NPL ratio rise?",
}


@cache
def original(name):
    if name == "memo":
        bag = deals.bag_of(deals.case_of(deals.CLEAN))
    elif name == "pack":
        pack = yaml.safe_load((ROOT / "examples/packs/credit-risk.yaml").read_text(encoding="utf-8"))
        sections = [pack["sections"][at] for at in (0, 1, 4, 7)]
        limits = [pack["limits"][at] for at in (0, 1, 2, 4, 6, 9)]
        will, inputs = PackJob.accept(pack | {"period": "2026-Q3", "sections": sections, "limits": limits})
        bag = relay(will, inputs=inputs).bag
    else:
        bag = relay(QUESTIONS.get(name, name), inputs={"catalog": "demo"}).bag
    job = gather(bag)
    return Original(job.material, job.content(bag).figures, document_of(bag, Presentation(question="A question")))


def exported(name, form):
    write = word.as_docx if form == "docx" else slides.as_pptx
    content = write(original(name).document, flow.Stamp("Draft", "IRIS 12345678 · SHA-256 0a1b2c3d4e5f", "run", 0))
    return list(read_paper(content, f"paper.{form}").passages)


def numbers_of(name, passages):
    return tied(passages, None, None, original=original(name)).numbers


@pytest.mark.parametrize("form", ["docx", "pptx"])
@pytest.mark.parametrize("name", [*QUESTIONS, "pack", "memo"])
def test_an_export_ties_out_clean_and_each_edit_is_caught(name, form):
    passages = exported(name, form)
    numbers = numbers_of(name, passages)
    left = [(n.text, n.status, n.note, passages[n.passage]) for n in numbers if n.status not in ("proved", "tied")]
    assert not left and len(numbers) > 30 and any(each.status == "proved" for each in numbers)
    # One in each of several passages, which do not bear on one another.
    own = {each.passage: each for each in numbers if re.search("[1-9]", each.text)}
    chosen = random.Random(1).sample(sorted(own.values(), key=lambda each: each.passage), 12)
    for each in chosen:
        text = passages[each.passage].text
        wrong = re.sub("[1-9]", lambda digit: str(int(digit[0]) % 9 + 1), each.text, count=1)
        passages[each.passage] = passages[each.passage].model_copy(
            update={"text": text[: each.start] + wrong + text[each.end :]}
        )
    caught = {(each.passage, each.start) for each in numbers_of(name, passages) if each.status == "differs"}
    assert caught == {(each.passage, each.start) for each in chosen}


def test_two_cells_that_were_swapped_both_differ():
    passages = exported("report", "docx")
    lyon, paris = (
        next(at for at, each in enumerate(passages) if each.kind == "cell" and each.row == (name,))
        for name in ("Lyon", "Paris")
    )
    passages[lyon], passages[paris] = (
        passages[one].model_copy(update={"text": passages[other].text}) for one, other in ((lyon, paris), (paris, lyon))
    )
    assert {each.passage for each in numbers_of("report", passages) if each.status == "differs"} == {lyon, paris}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The NPL ratio of 2.65% is within its 3% limit, leaving headroom of 35bp.", "tied tied tied"),
        ("The NPL ratio was 2.65%, against a limit of 3.5%.", "tied differs"),
        ("At 2.65%, the NPL ratio is 35bp below its limit.", "tied tied"),
        ("Marseille's NPL ratio of 14.6% breaches the 8% ceiling.", "tied tied"),
        ("The cost of risk was 91bp, 1bp above the 90bp limit.", "tied tied tied"),
        ("Coverage of 42.9% remains above the floor of 40%.", "tied tied"),
        ("Stage 2 makes up 7.1% of the loan book (limit: 8%).", "tied tied"),
        ("Le taux de couverture ressort à 42,9 %, pour une limite de 45 %.", "tied differs"),
    ],
)
def test_a_packs_limits_are_read(text, expected):
    own = Original(original("pack").material, original("pack").figures)
    found = tied(text, original=own).numbers
    assert " ".join(each.status.replace("proved", "tied") for each in found) == expected, found


def test_without_a_pack_a_limit_is_untied():
    ratio, limit = against_run("The NPL ratio was 2.65%, against a limit of 3%.", "demo", QUESTIONS["report"])
    assert (ratio.status, limit.status, limit.note) == ("tied", "untied", "A limit is not in the data.")
