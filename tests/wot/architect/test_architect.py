import asyncio
import shutil

import pytest

from iris_wot.assets import ASSETS
from iris_wot.errors import Invalid
from iris_wot.wot.agent.gateway import ModelGateway
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.architect.architect import cache_key, draft
from iris_wot.wot.architect.brief import load_web, verify_code
from iris_wot.wot.architect.derive import derive
from iris_wot.wot.architect.loading import compiled
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.design.xml import write_design
from tests.support.model import MODEL, ScriptedModel, calls, fails, says
from tests.support.shared import ROOT

EXAMPLE = ROOT / "examples" / "release-notes"
WEB = compiled(EXAMPLE)
GOOD = write_design(derive(WEB))


def submit(xml):
    return calls(submit_design={"xml": xml})


def design(*replies, web=WEB):
    with ScriptedModel(architect=list(replies)) as model:
        settings = ModelSettings(model=MODEL, url=model.url)
        return asyncio.run(draft(web, settings, ModelGateway(settings))), model


def by_rules(folder):
    web = compiled(folder)
    verify_code(web)
    return asyncio.run(draft(web, ModelSettings(), None))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "web")


def test_contracts_alone_give_all_six_patterns():
    assert {edge.pattern for edge in by_rules(EXAMPLE).design.edges} == set(Pattern)


def test_the_banking_members_can_run_and_make_the_spine():
    web = load_web(ASSETS, "architect/briefs/report.yaml")
    verify_code(web)
    labels = {edge.label for edge in asyncio.run(draft(web, ModelSettings(), None)).design.edges}
    assert labels >= {"interpret -> fetch", "generate -> charts", "charts -> compliance", "compliance -> generate"}


def test_a_bad_design_comes_back_with_its_faults():
    made, model = design(submit(GOOD.replace('to="compose"', 'to="ghost"')), says(f"Here it is:\n{GOOD}"))
    assert (made.author, made.usage.calls) == (MODEL, 2)
    assert "undeclared-agent at edge version -> ghost" in model.prompt("architect", 1)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("<key>proof</key>", "", "wrong-goal"),
        ('to="compose" pattern="evaluate_optimize"', 'to="group" pattern="evaluate_optimize"', "missing-feedback"),
        ('pattern="route"', 'pattern="parallel"', "unconditional-edge"),
    ],
)
def test_four_failures_end_in_the_derived_design(old, new, code):
    made, model = design(submit(GOOD.replace(old, new)))
    assert (made.author, made.lasting, len(model.requests)) == ("derived", True, 4)
    assert code in model.prompt("architect", 3)


def test_an_outage_is_not_cached():
    made, _ = design(fails(401))
    assert (made.author, made.lasting) == ("derived", False)


def test_a_design_grants_itself_neither_tool_nor_budget():
    greedy = GOOD.replace('feedback="true"', 'feedback="true" budget="99"')
    made, _ = design(submit(greedy.replace("<frames>", "<tools>publish</tools><frames>")))
    plan = Plan.of(made.design, WEB.members)
    assert made.author == MODEL
    assert "publish" not in plan.members["sort"].tool_names
    assert {plan.budget(edge) for edge in made.design.edges if edge.goes_back} == {1}


def test_the_cache_key_follows_brief_members_code_and_model(folder):
    keys = [cache_key(compiled(folder), ModelSettings()), cache_key(compiled(folder), ModelSettings(model="m"))]
    for name, line in [("brief.yaml", "guidance: x"), ("members/quiet.yaml", "prompt: x"), ("notes.py", "# x")]:
        (folder / name).write_text(f"{(folder / name).read_text()}\n{line}\n")
        keys.append(cache_key(compiled(folder), ModelSettings()))
    assert len(set(keys)) == 5


def test_a_folder_may_pin_its_design(folder):
    (folder / "design.xml").write_text(GOOD)
    assert by_rules(folder).author == "pinned"


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        ("members/sort.yaml", "produces:", "produce:", "produce: unknown key"),
        ("members/sort.yaml", "name: sort", "name: [sort", "is not valid YAML"),
        ("members/sort.yaml", "name: sort", "name: sort\nname: again", "appears twice"),
        ("members/sort.yaml", "notes.py:sort", "notes.py:nothing", "Cannot import notes.py:nothing"),
        ("members/sort.yaml", "notes.py:sort", "gone.py:sort", "Cannot read"),
        ("members/sort.yaml", "notes.py:Changes", "notes.py:HEADINGS", "must be a Pydantic model"),
        ("members/quiet.yaml", "type: string", "type: text", "no JSON Schema"),
        ("members/write.yaml", "plain-writing", "../x", "lower-case letters"),
        ("members/write.yaml", "[sections]", "[sektions]", "missing-input"),
        ("members/proofread.yaml", "find_words", "compose", "must be `async def compose"),
        ("brief.yaml", "proof]", "prof]", "no produced field named 'prof'"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(folder, name, old, new, told):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(Invalid) as error:
        by_rules(folder)
    assert told in str(error.value)
