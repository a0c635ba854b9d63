"""The member `investigate`: it picks a cut, and a group to look into, and calls on `probe` until it has enough."""

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal, unknown
from iris_wot.jobs.carrying import carries_data
from iris_wot.jobs.explanation.choice import Lead
from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.jobs.explanation.trail import Step, Survey, Trail
from iris_wot.jobs.sources import open_source
from iris_wot.reports.briefing import codes
from iris_wot.wot.agent.desk import Desk, Stop
from iris_wot.wot.agent.frames import sample

MAX_LEVELS = 3
#: In percent: how much of the change a group must hold for the rules to look into it, and by how much a group in
#: it must then outdo its size for them to report the cut.
WORTH_A_LOOK, WORTH_TELLING = 25, 10


class Choice(Record):
    dimension: str | None = Field(description="One of the cuts. Below the first level, null if none adds anything.")
    into: str | None = Field(default=None, description="An open leader of that cut to look into, or null to finish.")


async def routine(desk: Desk) -> None:
    """Where there is nothing to choose: the first probe, a dead end, and a revision that asks the same."""
    if "survey" in desk.bag:
        if not _options(desk):
            await desk.call("choose_cut", dimension=None)
        return
    if carries_data(desk):
        await _hand_on(desk, Trail.model_validate(desk.previous["trail"]), deeper=False)
    elif _may_probe(desk):
        await _hand_on(desk, Trail(version=(await open_source(desk)).version), deeper=True)
    else:
        raise Stop(
            "failed", "An explanation needs `budgets.autonomous_hops` of 1 or more. Ask an operator to raise it."
        )


async def rules(desk: Desk) -> None:
    best, depth, chosen = _options(desk)[0], len(desk.bag["trail"]["steps"]), _chosen(desk)
    if depth >= max(1, len(chosen)) and best.surprise < WORTH_TELLING:
        await desk.call("choose_cut", dimension=None)
        return
    leader = next((leader for leader in best.leaders[:1] if leader.open), None)
    worth = leader and (
        depth + 1 < len(chosen) or (leader.overall >= WORTH_A_LOOK and not best.paradox and len(chosen) < 2)
    )
    await desk.call("choose_cut", dimension=best.dimension, into=leader.group if leader and worth else None)


async def briefing(desk: Desk) -> str:
    ask, trail = Inquiry.model_validate(desk.bag["parsed_query"]), Trail.model_validate(desk.bag["trail"])
    last = len(trail.steps) + 1 >= MAX_LEVELS or not _may_probe(desk)
    leads, catalog = _options(desk), (await open_source(desk)).catalog
    groups = [(lead.dimension, leader.group) for lead in leads for leader in lead.leaders]
    meanings = codes(catalog, [*((step.dimension, step.into or "") for step in trail.steps), *groups])
    return "\n".join(
        [
            f"To explain: {sample(ask.reading)}",
            f"Looking into: {sample([step.model_dump() for step in trail.steps]) if trail.steps else 'the whole'}",
            "This is the last level, so leave `into` null." if last else "You may look into one group.",
            "The cuts, in the order that the rules prefer:",
            *(sample(lead.model_dump(exclude={"restates"})) for lead in leads),
            *[f"What the codes mean: {sample(meanings)}"] * bool(meanings),
        ]
    )


async def choose_cut(desk: Desk, args: Choice) -> str:
    """Report the change by this dimension at this level, and look into one of its groups or finish. It hands off."""
    trail, leads = Trail.model_validate(desk.bag["trail"]), {lead.dimension: lead for lead in _options(desk)}
    asked = _chosen(desk)[len(trail.steps) :]
    if args.dimension is None:
        if leads and (asked or not trail.steps):
            raise Refusal(f"This level needs a cut. Choose among: {', '.join(leads)}.")
        if not trail.steps or asked:
            raise _no_cut(desk, asked)
        await _hand_on(desk, trail, deeper=False)
        return "The trail ends here."
    if args.dimension not in leads:
        raise Refusal(unknown("cut", args.dimension, leads))
    groups = [leader.group for leader in leads[args.dimension].leaders if leader.open]
    if args.into is not None and args.into not in groups:
        raise Refusal(unknown("open leader of that cut", args.into, groups))
    if args.into is None and asked[1:] and groups:
        raise Refusal(f"The user also asked for {asked[1]}, so look into one of: {', '.join(groups)}.")
    deeper = args.into is not None and len(trail.steps) + 1 < MAX_LEVELS and _may_probe(desk)
    step = Step(dimension=args.dimension, into=args.into if deeper else None)
    survey = Survey.model_validate(desk.bag["survey"])
    views = trail.views if trail.steps else tuple(lead.dimension for lead in survey.leads if not lead.restates)
    await _hand_on(desk, Trail(version=trail.version, steps=(*trail.steps, step), views=views), deeper)
    return "Looking into it." if deeper else "The trail ends here."


def _chosen(desk: Desk) -> list[str]:
    """The dimensions that the user named, which come first. The last of the query's is time."""
    return list(desk.bag["parsed_query"]["query"]["dimensions"][:-1])


def _options(desk: Desk) -> list[Lead]:
    leads, asked = Survey.model_validate(desk.bag["survey"]).leads, _chosen(desk)[len(desk.bag["trail"]["steps"]) :]
    if asked:
        return [lead for lead in leads if lead.dimension == asked[0]]
    return [lead for lead in leads if not lead.restates] or list(leads)


def _no_cut(desk: Desk, asked: list[str]) -> Stop:
    what = f"The change cannot be cut by {asked[0]}" if asked else "No dimension can cut this change"
    return Stop(
        "unsupported",
        f"{what}: there is a single group, the groups are too small to show, or they overlap. "
        "Ask for the two periods side by side instead.",
    )


def _may_probe(desk: Desk) -> bool:
    """The way on comes first among the next agents, and the probe follows it while the budget lasts."""
    return len(desk.next_agents()) > 1


async def _hand_on(desk: Desk, trail: Trail, deeper: bool) -> None:
    desk.put("trail", trail)
    if agents := desk.next_agents():
        await desk.call("handoff_agent", agent_name=agents[-1 if deeper else 0])
