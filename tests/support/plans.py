"""Small plans, written in a line: `plan("a > b, b route c, c evaluate_optimize a")`."""

from iris_wot.wot.design.design import Agent, Design, Edge
from iris_wot.wot.design.member import Member
from iris_wot.wot.design.plan import Plan


async def sign(desk):
    """Rules that say what they saw."""
    return {name: {"by": desk.agent, "saw": sorted(desk.bag)} for name in desk.member.produces}


def member(name, **given):
    defaults = {"description": f"Does {name}.", "produces": {f"{name}_out": {"type": "object"}}, "prompt": "Work."}
    return Member(name=name, **defaults | {"rules": "tests.support.plans:sign"} | given)


def design(edges, goal=None, frames=None):
    triples = [edge.split() for edge in edges.split(",")]
    names = list(dict.fromkeys(name for source, _, target in triples for name in (source, target)))
    return Design(
        name="test",
        agents=tuple(Agent(name=name, frames=(frames or {}).get(name, ())) for name in names),
        edges=tuple(Edge(source=s, target=t, pattern="chain" if p == ">" else p) for s, p, t in triples),
        goal=(goal or f"{names[-1]}_out",),
    )


def plan(edges, goal=None, frames=None, budgets=None, **members):
    made = design(edges, goal, frames)
    return Plan.of(made, {a.name: member(a.name, **members.get(a.name, {})) for a in made.agents}, budgets)
