import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iris_wot.assets import ASSETS
from iris_wot.wot.design import flow
from iris_wot.wot.design.conformance import check, check_xml
from iris_wot.wot.design.design import Agent, Design, Edge, Pattern
from iris_wot.wot.design.plan import Budgets, Plan
from iris_wot.wot.design.roster import load_members
from iris_wot.wot.design.xml import read_design, write_design
from tests.support.plans import member, plan
from tests.support.shared import shared

SPLITS = {"produces": {"parts": {"type": "array"}}, "splits": "parts"}


def codes(edges, goal=None, **members):
    made = plan(edges, goal, **members)
    return {fault.code for fault in check(made.design, made.members)}


def test_every_acceptance_design_is_judged_rightly():
    files = [shared("reference/published-design.xml"), *sorted(shared("cases/designs").glob("*.xml"))]
    judged = {file.name: bool(check_xml(file.read_bytes(), load_members(ASSETS))[1]) for file in files}
    assert judged == {file.name: file.name.startswith("bad-") for file in files}


def test_the_whole_grammar_round_trips():
    design, faults = read_design(shared("reference/published-design.xml").read_bytes())
    assert not faults
    assert design.agents[-1].frames[-1].body[0].name == "verdict_failed"
    assert read_design(write_design(design).encode()) == (design, [])


@pytest.mark.parametrize(
    ("edges", "members"),
    [
        ("a parallel b, a parallel c, b > d, c > e, e > d", {"d": {"consumes": ["b_out", "e_out"]}}),
        ("a route b, a route c, b > d, c > d", {}),
        ("a orchestrate b, b > d", {"a": SPLITS}),
        ("a autonomous b, b autonomous a, a > d", {}),
        ("a parallel b, a parallel c, b > d, c > d, d evaluate_optimize a", {}),
    ],
)
def test_sound_shapes_pass(edges, members):
    assert codes(edges, "d_out", **members) == set()


@pytest.mark.parametrize(
    ("code", "edges", "members"),
    [
        ("unknown-pattern", "a teleport d", {}),
        ("duplicate-edge", "a > d, a > d", {}),
        ("orphan", "a > b, b > d, c > d", {}),
        ("ambiguous-handoff", "a > b, a > d", {}),
        ("unbounded-cycle", "a > b, b route d, b route a", {}),
        ("missing-input", "a > d", {"d": {"consumes": ["x"]}}),
        ("missing-input", "a route b, a route c, b > d, c > d", {"d": {"consumes": ["b_out", "c_out"]}}),
        ("goal-skipped", "a route b, a route d", {}),
        ("unreachable-goal", "a > b", {}),
        ("written-twice", "a > b, b > d", {"b": {"produces": {"a_out": {}}}}),
        ("join-may-starve", "a parallel b, a parallel c, b > d, c route d, c route e", {}),
        ("feedback-in-branch", "a parallel b, a parallel c, b > d, c > d, b evaluate_optimize a", {}),
        ("feedback-direction", "a > d, a evaluate_optimize b", {}),
        ("nothing-to-split", "a orchestrate d", {}),
    ],
)
def test_each_fault_has_its_code(code, edges, members):
    assert code in codes(edges, "d_out", **members)


def test_all_faults_come_at_once():
    assert codes("a teleport b, a > c, c > d, c > d", "nothing") >= {"unknown-pattern", "duplicate-edge", "orphan"}


@pytest.mark.parametrize(
    ("xml", "code"),
    [
        (b"", "malformed"),
        (b"<loop><agents>", "malformed"),
        (b"<other/>", "schema"),
        (b'<!DOCTYPE loop [<!ENTITY a "b">]><loop/>', "doctype"),
        (b"<loop>" + b" " * 1_000_000 + b"</loop>", "too-large"),
        (b"<a>" * 5_000 + b"</a>" * 5_000, "malformed"),
    ],
    ids=["empty", "unclosed", "foreign", "doctype", "huge", "deep"],
)
def test_a_broken_file_is_a_fault(xml, code):
    assert check_xml(xml, {})[1][0].code == code


@st.composite
def plans(draw):
    """Mostly forward graphs with one kind of onward edge for each agent, so that many are accepted."""
    names = [f"n{index}" for index in range(draw(st.integers(2, 7)))]
    edges = {}
    for index, name in enumerate(names[:-1]):
        pattern = draw(st.sampled_from(["chain", "route", "parallel", "orchestrate"]))
        further = draw(st.sets(st.sampled_from(names[index + 1 :]), max_size=2 * (pattern in ("route", "parallel"))))
        edges |= {(name, target): pattern for target in sorted({names[index + 1], *further})}
    for _ in range(draw(st.integers(0, 3))):
        ends = draw(st.sampled_from(names)), draw(st.sampled_from(names))
        edges[ends] = draw(st.sampled_from(["autonomous", "evaluate_optimize", *Pattern]))
    design = Design(
        name="random",
        agents=tuple(Agent(name=name) for name in names),
        edges=tuple(Edge(source=source, target=target, pattern=p) for (source, target), p in edges.items()),
        goal=(f"{names[-1]}_out",),
    )
    needs = {
        name: draw(st.sets(st.sampled_from(names[:index]), max_size=1)) for index, name in enumerate(names) if index
    }
    members = {n: member(n, splits=f"{n}_out", consumes=[f"{o}_out" for o in needs.get(n, ())]) for n in names}
    return Plan.of(design, members, Budgets(revisions=draw(st.integers(0, 2)), autonomous_hops=draw(st.integers(0, 4))))


def test_whatever_conformance_accepts_always_ends_with_its_goal():
    patterns = set()

    @settings(max_examples=600)
    @given(plans(), st.randoms(use_true_random=False))
    def walk(made, chance):
        for _ in range(0 if check(made.design, made.members) else 4):
            now = flow.begin(made)
            while not now.ended:
                assert now.next_id < 5_000
                visit = now.open[chance.choice(sorted(now.open))]
                assert set(made.members[visit.agent].consumes) <= flow.fields_of(made, visit.past.values())
                move = chance.choice(flow.moves(made, visit))
                patterns.add(move.pattern)
                now = flow.advance(made, now, visit.id, move, chance.randint(1, 3))
            assert not now.waiting
            assert flow.has_goal(made, now.live.values())

    walk()
    assert patterns >= set(Pattern)


def test_an_uneven_diamond_joins_once():
    made = plan("a parallel b, a parallel c, b > d, c > e, e > f, f > d", "d_out")
    now, order = flow.begin(made), []
    while not now.ended:
        visit = now.open[min(now.open)]
        order.append(visit.agent)
        now = flow.advance(made, now, visit.id, flow.moves(made, visit)[0])
    assert order == list("abcefd")
