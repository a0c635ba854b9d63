"""A run as its users see it, read from the ledger."""

import json
import re
from collections.abc import Collection
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, func, or_, select

from iris_wot.documents import Record, searchable
from iris_wot.errors import Conflict, Invalid
from iris_wot.hive import actions, findings
from iris_wot.hive.ledger import missing
from iris_wot.hive.users import User
from iris_wot.hive.webs import Webs
from iris_wot.wot.agent.bag import bag_of
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.progress import document_of, document_visits

#: Fewer digits, such as a year's, would match ids by chance.
_ID_START = re.compile("[0-9a-f]{6,32}")


class Search(Record):
    states: tuple[State, ...] = ()
    requester: str | None = None
    named: str = ""
    """Words of the requester's name, whatever their capitals and accents."""
    text: str | None = None
    """Its words, or the start of its id."""
    id_start: str = ""
    conversation: str | None = None
    since: float | None = None
    before: float | None = None
    min_cost: float | None = None
    key: str | None = None
    """Only those whose record has this key somewhere, such as the name of an input."""
    without: frozenset[str] = frozenset()
    order: Literal["newest", "oldest", "changed"] = "newest"
    """By when it was asked, or else the latest to change first. A published run last changed when it was published."""
    skip: int = 0
    limit: int = 50


def search(connection: Connection, webs: Webs, user: User, wanted: Search) -> list[Run]:
    """Newest first unless asked otherwise, among those that the user may see."""
    column, sees = tables.runs.c, partial(webs.sees, user)
    tests = [
        not user.oversees and column.requester == user.name,
        bool(wanted.states) and column.state.in_(wanted.states),
        wanted.requester is not None and column.requester == wanted.requester,
        bool(wanted.named.strip()) and column.requester.in_(_requesters(connection, wanted.named)),
        *_holding(wanted.text or ""),
        bool(wanted.id_start) and _starting(wanted.id_start),
        wanted.conversation is not None and column.conversation == wanted.conversation,
        wanted.since is not None and column.created >= wanted.since,
        wanted.before is not None and column.created < wanted.before,
        wanted.min_cost is not None and column.cost >= wanted.min_cost,
        wanted.key is not None and column.body.contains(f'"{wanted.key}":', autoescape=True),
        bool(wanted.without) and column.id.not_in(wanted.without),
    ]
    query = select(column.requester, column.scope, column.body)
    orders: dict[str, Any] = {
        "newest": column.created.desc(),
        "oldest": column.created,
        "changed": column.updated.desc(),
    }
    query = query.order_by(orders[wanted.order], column.id)
    query = query.where(*(test for test in tests if not isinstance(test, bool)))
    if not (user.oversees and user.scope):
        page = connection.execute(query.limit(wanted.skip + wanted.limit))
        runs = [Run.model_validate_json(row.body) for row in page]
        if all(map(sees, runs)):
            return runs[wanted.skip :]
    with connection.execution_options(yield_per=200).execute(query) as rows:
        # A run on all the data is passed over without parsing its body.
        near = (row.body for row in rows if row.requester == user.name or json.loads(row.scope) or not user.scope)
        seen = filter(sees, map(Run.model_validate_json, near))
        return list(islice(seen, wanted.skip, wanted.skip + wanted.limit))


def by_id(connection: Connection, webs: Webs, user: User, start: str) -> Run:
    """From its id or the start of it, among the runs that the user may see."""
    wanted = Search(id_start=start.strip(), limit=2)
    found = search(connection, webs, user, wanted) if re.fullmatch("[0-9a-fA-F]{1,32}", wanted.id_start) else []
    if not found:
        raise missing(start)
    if found[1:]:
        raise Invalid(f"Several runs start with {start!r}. Give more of the id.")
    return found[0]


def after(connection: Connection, webs: Webs, user: User, run: Run, states: tuple[State, ...]) -> Run | None:
    """The next in a queue of the oldest first, which starts again after its last."""
    wanted = Search(states=states, order="oldest", limit=5)
    later = search(connection, webs, user, wanted.model_copy(update={"since": run.created}))
    found = [other for other in later if (other.created, other.id) > (run.created, run.id)]
    return next((other for other in found or search(connection, webs, user, wanted) if other.id != run.id), None)


def conversations(
    connection: Connection, webs: Webs, user: User, text: str, limit: int
) -> list[tuple[str, str, float]]:
    """The user's own, the latest first: each one's id, first question and last activity. `text` may be in any turn.

    A turn that they may no longer see counts for nothing.
    """
    column = tables.runs.c

    def firsts(order: ColumnElement[Any], *tests: ColumnElement[bool]) -> dict[str, Run]:
        found: dict[str, Run] = {}
        query = select(column.conversation, column.body).where(*tests).order_by(order)
        with connection.execution_options(yield_per=200).execute(query) as rows:
            for conversation, body in rows:
                if len(found) == limit:
                    break
                if conversation not in found and webs.sees(user, run := Run.model_validate_json(body)):
                    found[conversation] = run
        return found

    latest = firsts(column.created.desc(), column.requester == user.name, *_holding(text))
    opening = firsts(column.created.asc(), column.conversation.in_(latest))
    return [(conversation, opening[conversation].will, run.created) for conversation, run in latest.items()]


def heading(run: Run) -> dict[str, Any]:
    return {
        "id": run.id,
        "state": run.state.value,
        "message": run.message,
        "report_sha256": run.report_sha256,
        "question": run.will,
        "web": run.web or None,
        "version": run.version,
        "code": run.code or None,
        "title": run.title if run.report_sha256 else "",
        "scope": run.scope,
        "requester": run.requester,
        "follows": run.follows,
        "fork_of": run.fork_of,
        "choices": list(run.choices),
        **_awaited(run),
        "lap": run.flow.lap if run.flow else 0,
        "design": run.plan,
        "usage": run.usage.model_dump(mode="json"),
        "created": moment(run.created),
        "updated": moment(run.updated),
    }


def whole(connection: Connection, webs: Webs, run: Run) -> dict[str, Any]:
    """The document is left out of the bag; it has a route of its own."""
    events = reading.events(connection, run.id, kinds=("hop", "decision", "approval", "answer")) if run.flow else []
    events = [event for event in events if event["number"] <= run.event_count]
    plan = plan_of(connection, run) if run.plan else None
    produced = {name for member in plan.members.values() for name in member.produces} if plan else set()
    return {
        **heading(run),
        "inputs": run.inputs if run.web else None,
        "hops": [_hop(event) for event in events if event["type"] == "hop"],
        "findings": findings.of_run(connection, run) if run.web else [],
        "decisions": [
            {
                **_pick(event, "decision", "by", "note", "report_sha256"),
                **{key: event.get(key) for key in ("refresh", "place", "text")},
                "at": moment(event.get("first_at", event["at"])),
            }
            for event in events
            if event["type"] == "decision"
        ],
        "approvals": [each | {"at": moment(each["at"])} for each in actions.approvals_in(events)],
        "answers": [each | {"at": moment(each["at"])} for each in actions.answers_in(run, events)],
        "bag": bag(connection, run, produced - webs.at(run.web).document_fields),
    }


def bag(connection: Connection, run: Run, fields: Collection[str]) -> dict[str, Any]:
    """Those of the fields that the current lap has."""
    if run.flow is None or not fields:
        return {}
    members = plan_of(connection, run).members
    visits = [visit for visit, agent in run.flow.live.items() if members[agent].produces.keys() & set(fields)]
    return {
        name: value for name, value in bag_of(reading.entries(connection, run.id, visits)).items() if name in fields
    }


def document(connection: Connection, run: Run) -> tuple[bytes, str]:
    """The bytes that hash to `report_sha256`, and their media type."""
    if not (run.report_sha256 and run.flow):
        raise Conflict(f"This run has no report: it is {run.state}. {run.message or ''}".strip())
    plan = plan_of(connection, run)
    content = document_of(plan, bag_of(reading.entries(connection, run.id, document_visits(plan, run.flow.live))))
    return content, "text/html" if plan.document else "application/json"


def plan_of(connection: Connection, run: Run) -> Plan:
    if run.plan is None:
        raise Conflict(f"This run has no design: it is {run.state}.")
    return reading.plan(connection, run.plan)


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def _awaited(run: Run) -> dict[str, Any]:
    """The call that waits for a reviewer, or the question that waits for the requester."""
    found: dict[str, Any] = {"approval": None, "asks": None}
    if run.waiting and run.flow:
        visit, wait = run.waiting
        facts = {**wait.model_dump(mode="json", exclude={"kind", "call"}), "agent": run.flow.open[visit].agent}
        found["approval" if wait.kind == "approval" else "asks"] = facts
    return found


def _holding(text: str) -> list[ColumnElement[bool]]:
    """Each word is in the question, the title or the scope, whatever its capitals and accents, or starts the id."""
    words = func.coalesce(tables.runs.c.words, func.lower(tables.runs.c.will))
    return [
        or_(words.contains(word, autoescape=True), *[_starting(word)] * bool(_ID_START.fullmatch(word)))
        for word in searchable(text).split()[:20]
    ]


def _starting(start: str) -> ColumnElement[bool]:
    """As a range of hex digits, so that the index is used."""
    return tables.runs.c.id.between(start.lower(), start.lower().ljust(32, "f"))


def _requesters(connection: Connection, named: str) -> list[str]:
    words = re.findall(r"[^\W_]+", searchable(named)) or [named.strip()]
    names = connection.execute(select(tables.runs.c.requester).distinct()).scalars()
    return [name for name in names if all(word in searchable(name) for word in words)]


def _hop(event: dict[str, Any]) -> dict[str, Any]:
    return _pick(event, "from", "to", "pattern", *["reused"] * ("reused" in event))


def _pick(event: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: event[key] for key in keys}
