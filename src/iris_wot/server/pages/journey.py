"""What a run's events say: the path that it took through its design, and its history in sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from iris_wot.hive import views
from iris_wot.reports.places import place_name
from iris_wot.server.pages.layout import Drawing, lay_out
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State

#: Colours that the style sheet has for agents.
COLOURS = 10
_DECIDED = {"publish": "published it", "revise": "sent it back", "refuse": "refused it"}

Event = Mapping[str, Any]


@dataclass(frozen=True)
class Step:
    at: float
    text: str
    tone: str = ""
    """`hop` for the routine, `human` for a decision, `trouble` for what an engineer should look at."""
    quotes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Journey:
    plan: Plan | None
    drawing: Drawing | None
    visits: Counter[str]
    hops: Counter[tuple[str, str]]
    unfinished: frozenset[str]
    """Agents that are at work or, once the run has ended, were when it stopped."""
    steps: tuple[Step, ...]
    reused: frozenset[str | tuple[str, str]]
    """In a fork, the agents and edges all of whose visits and hops are another run's."""
    fork: Event | None
    failed: str | None
    """Which of the unfinished agents failed. The others were called off."""

    def colour(self, agent: str) -> str:
        """In order of first visit, since a design may have more agents than there are colours."""
        names = list(self.visits)
        return f"c{names.index(agent) % COLOURS}" if agent in names else "cx"


def read(connection: Connection, run: Run) -> Journey:
    events = [event for event in reading.events(connection, run.id) if event["number"] <= run.event_count]
    plan = views.plan_of(connection, run) if run.plan else None
    taken = [(event.get("agent") or (event["from"], event["to"]), "reused" in event) for event in _moves(events)]
    fork = next((event for event in events if event["type"] == "forked"), None)
    unfinished = frozenset(visit.agent for visit in run.flow.open.values()) if run.flow else frozenset()
    asked = () if fork else (Step(run.created, f"{run.requester} asked", "human"),)
    return Journey(
        plan,
        lay_out(plan) if plan else None,
        Counter(event["agent"] for event in events if event["type"] == "started"),
        Counter((event["from"], event["to"]) for event in events if event["type"] == "hop"),
        unfinished,
        (*asked, *_steps(events)),
        frozenset({part for part, reused in taken if reused} - {part for part, reused in taken if not reused}),
        fork,
        next((agent for agent in unfinished if run.state == State.FAILED and _blames(run, agent)), None),
    )


def _blames(run: Run, agent: str) -> bool:
    return (run.message or "").startswith(f"{agent} failed")


def _moves(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if event["type"] in ("started", "hop")]


def _steps(events: Sequence[Event]) -> list[Step]:
    return [
        Step(event.get("first_at", event["at"]), told[0] + _where(event), *told[1:])
        for event in events
        if (told := _tell(event))
    ]


def _where(event: Event) -> str:
    return f", in run {event['reused'][:8]}" if "reused" in event else ""


def _tell(event: Event) -> tuple[str, str, tuple[str, ...]] | None:
    match event["type"]:
        case "forked":
            source = f"run {event['of'][:8]} ({event['of_state'].replace('_', ' ')})"
            return f"{event['by']} forked {source} at {event['agent']}, lap {event['lap']}", "human", ()
        case "designed":
            return f"Design {'from the cache' if event['cached'] else 'by ' + event['author']}", "hop", ()
        case "hop" if not event.get("part"):
            return f"{event['from']} → {event['to']} ({event['pattern'].replace('_', '-')})", "hop", ()
        case "verdict":
            return f"{event['agent']} {'passed' if event['passed'] else 'did not pass'} lap {event['lap']}", "", ()
        case "state" if event["state"] not in ("queued", "running", "published", "refused"):
            said = (event["message"],) if event["message"] else ()
            return event["state"].replace("_", " ").capitalize(), "", said
        case "decision":
            quotes = [event.get("note"), event.get("text") and f"New text: {event['text']}"]
            quotes += [f"Waived {waiver['rule']}: {waiver['reason']}" for waiver in event.get("waivers", ())]
            quotes += [_tied(tie) for tie in event.get("ties", ())]
            place = f" ({place_name(event['place'])})" if event.get("place") else ""
            place += " for newer data" if event.get("refresh") else ""
            deed = (
                "wrote commentary" if event.get("written") else "reread the commentary" if event.get("reread") else ""
            )
            return f"{event['by']} {deed or _DECIDED[event['decision']]}{place}", "human", tuple(filter(None, quotes))
        case "approval":
            deed = "approved" if event["decision"] == "approve" else "denied"
            return f"{event['by']} {deed} the call of {event['tool']}", "human", tuple(filter(None, [event["note"]]))
        case "answer":
            return f"{event['by']} answered {event['agent']}", "human", (event["answer"],)
        case "effect_begun":
            return f"{event['agent']} called {event['tool']}", "", ()
        case "effect_ended" if event["ending"] == "refused":
            return f"{event['tool']} refused the call, and did nothing", "", ()
        case "effect_ended" if event["ending"] == "unknown":
            return f"The call of {event['tool']} failed, and may have gone through", "trouble", ()
        case "effect_reused":
            return f"{event['agent']} reused the result of {event['tool']}", "", tuple(filter(None, [event["warning"]]))
        case "revision_dropped":
            return "The revision was dropped", "trouble", ()  # the state that follows quotes the reason
        case "redelivered":
            return f"The hop to {event['agent']} was delivered again", "trouble", ()
        case _ if event["type"] != "state" and event.get("message"):
            who = f"{event['agent']}: " if "agent" in event else ""
            return who + event["type"].replace("_", " "), "trouble", (event["message"],)
    return None


def _tied(tie: Event) -> str:
    if tie["question"]:
        return f"Tied a number to: {tie['question']}"
    return f"Marked a number as from: {tie['source']}" if tie["source"] else "Took a tie back"
