"""What an edition says has changed since the last one that was published."""

import asyncio
import copy

import pytest
from lxml import html

from iris_wot.jobs.evidence import Evidence
from iris_wot.jobs.pack.file import PackFile, read_pack
from iris_wot.jobs.pack.job import PackJob
from iris_wot.jobs.pack.since import earlier_of, since
from tests.support.desk import Threaded
from tests.support.quarters import PACK, write_book
from tests.support.relay import relay
from tests.support.shared import ROOT
from tests.support.warehouse import store


def edition(earlier=None, **more):
    will, inputs = PackJob.accept(PACK | {"catalog": "moving"} | more)
    if earlier:
        job, packs = (
            PackJob.gather(earlier.bag, {}),
            map(PackFile.model_validate, (earlier.inputs["pack"], inputs["pack"])),
        )
        found = earlier_of("run", "sha", *packs, job.ask, job.summary, job.content(earlier.bag).figures)
        inputs["earlier"] = found.model_dump(mode="json")
    run = relay(will, inputs=inputs)
    assert run.stop is None and run.findings == [], run.stop or run.findings
    return run


def opening(run):
    [section] = html.fromstring(run.html).xpath("//*[@id='since']")
    rows = [[" ".join(cell.text_content().split()) for cell in row] for row in section.xpath(".//tbody/tr")]
    return rows, [each.text_content() for each in section.xpath("p[not(@class)]")]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    into = tmp_path_factory.mktemp("moving")
    return lambda quarters, **restated: store().load(write_book(into, "moving", quarters, **restated), into)


@pytest.fixture(scope="module")
def published(load):
    load(2)
    return edition()


def test_a_new_quarter_gives_new_and_cured_breaches_and_restates_nothing(load, published):
    load(3)
    assert opening(edition(published)) == (
        [["Nice", "2.00%", "5.50%", "≤ 5.00%", "New breach"], ["Lyon", "6.00%", "1.00%", "≤ 5.00%", "Cured"]],
        ["None of the figures that it cited has been restated."],
    )


def test_a_breach_that_goes_because_its_limit_moved_or_went_is_shown_as_that(load, published):
    load(2)
    raised = [{"title": "Renamed", "ask": "NPL ratio in Lyon", "max": "7%"}]
    assert opening(edition(published, limits=raised))[0] == [
        ["Renamed", "6.00%", "6.00%", "≤ 7.00% (was 5.00%)", "Cured"]
    ]
    assert opening(edition(published, limits=[]))[0] == [
        ["Lyon", "6.00%", "–", "was 5.00%", "Was in breach, limit removed"]
    ]
    assert opening(edition(published, language="fr"))[1][0] == "Aucun dépassement nouveau, et aucun résorbé."


def test_restated_figures_are_listed_and_recomputed_from_the_bag(load, published):
    load(3, Nice=21)
    run = edition(published)
    restated = {row[0]: row[1:] for row in opening(run)[0][2:]}
    assert ["2.00%", "2.10%", "+0.10 pp"] in restated.values() and not any("balance" in name for name in restated), (
        restated
    )
    assert Evidence(run.bag).faults() == [] and len(Evidence(run.bag).statements) > len(
        Evidence(published.bag).statements
    )
    for forge in (
        lambda since: since["restated"][0].update(now="0.5"),
        lambda since: since["limits"][0].update(change="cured"),
        lambda since: since["limits"][1]["stood"].update(value="0.01"),
        lambda since: since["parts"][0]["summary"].update(version="another"),
    ):
        forge((bag := copy.deepcopy(run.bag))["data_summary"]["since"])
        assert Evidence(bag).faults()


def test_figures_whose_dates_are_gone_are_not_called_unchanged(load, published):
    load(3)
    later = edition()
    load(2)
    assert "can no longer be read" in opening(edition(later))[1][-1]


def test_reading_every_kind_of_analysis_again_finds_no_restatement_that_is_not_there():
    document = read_pack(ROOT / "examples/packs/credit-risk.yaml", period="2026-Q2")
    will, inputs = PackJob.accept(document)
    bag = relay(will, inputs=inputs).bag
    job, pack = PackJob.gather(bag, {}), PackFile.model_validate(document)
    earlier = earlier_of("run", "sha", pack, pack, job.ask, job.summary, job.content(bag).figures)
    reloaded, select = earlier.model_copy(update={"version": "another"}), Threaded(store()).select
    found = asyncio.run(since(reloaded, job.ask, job.summary, store("demo").source("demo"), select))
    assert len(earlier.parts) > 12 and (found.limits, found.restated, found.unread) == ((), (), False)
