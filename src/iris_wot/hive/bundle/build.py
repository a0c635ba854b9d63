"""Making a bundle from the ledger."""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic_core import to_json
from sqlalchemy import Connection, select

from iris_wot.documents import digest
from iris_wot.hive import actions, views
from iris_wot.hive.bundle import format as form
from iris_wot.hive.interface import WebInterface
from iris_wot.wot.agent.bag import Entry, bag_of
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.design.xml import write_design
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run


def build(
    connection: Connection,
    web: WebInterface[Any],
    run: Run,
    decision: Mapping[str, Any],
    key: Ed25519PrivateKey,
    token_key: str,
) -> bytes:
    """`decision` is the one that publishes, which is committed together with these bytes."""
    assert run.flow and run.plan and run.report_sha256
    plan = views.plan_of(connection, run)
    entries = reading.entries(connection, run.id, run.flow.live)
    bag = bag_of(entries)
    report, kind = views.document(connection, run)
    name = f"report.{kind.partition('/')[2]}"
    proofs = _proofs(connection, run)
    hops = list(_hops(connection, run, proofs))
    # An upgrade in the middle of a lap leaves entries of two plans. Each is attested with the one that it ran under.
    ran_under = {entry.visit: proofs[entry.visit]["design"] for entry in entries}
    reused = _reused(connection, run, proofs)
    plans = {run.plan, *ran_under.values(), *(hop.design for hop in hops), *(each.design for each in reused.values())}
    calls = _calls(connection, run) if run.web else []
    plans |= {attempt.design for call in calls for attempt in call.attempts}
    events = reading.events(connection, run.id)
    files = {
        name: report,
        **{form.field_file(field): _json(value) for field, value in bag.items() if field not in web.document_fields},
        **web.evidence.files(bag),
        "design.xml": write_design(plan.design).encode(),
        **{form.plan_file(used): _stored_plan(connection, used) for used in sorted(plans)},
        form.HOPS: _json(hops),
        form.DECISIONS: _json([*reading.events(connection, run.id, kinds=["decision"]), decision]),
        form.EVENTS: _json(events),
    }
    if run.web:
        files |= {form.attachment_file(sha256): reading.file(connection, sha256) for sha256 in run.files}
        answers = actions.answers_in(run, events)
        files |= {form.INPUTS: _json(run.inputs), form.CALLS: _json(calls), form.ANSWERS: _json(answers)}
    manifest = form.Manifest(
        run=run.id,
        will=run.will,
        requester=run.requester,
        banking=not run.web,
        web=form.Source(name=run.web, version=run.version, code=plan.code) if plan.code else None,
        report=name,
        approval=form.Approval(by=decision["by"], at=datetime.now(UTC), report_sha256=run.report_sha256),
        design=run.plan,
        token_key=token_key,
        authors={e.agent: _author(e, reading.plan(connection, ran_under[e.visit]), reused) for e in entries},
        fork=_fork(connection, run, reused),
        files={path: hashlib.sha256(content).hexdigest() for path, content in files.items()},
    )
    files[form.MANIFEST] = _json(manifest)
    files[form.SIGNATURE] = key.sign(files[form.MANIFEST])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return packed.getvalue()


def stored(connection: Connection, run_id: str) -> bytes | None:
    return connection.execute(select(tables.publications.c.bundle).where(tables.publications.c.run == run_id)).scalar()


def _author(entry: Entry, plan: Plan, reused: Mapping[int, form.Reused]) -> form.Author:
    member, origin = plan.members[entry.agent], reused[entry.visit].run if entry.visit in reused else None
    prompt = digest([member.prompt, member.method])
    return form.Author(mind=entry.author, stand_in=entry.stand_in, prompt_sha256=prompt, run=origin)


def _reused(connection: Connection, run: Run, proofs: Mapping[int, Mapping[str, str]]) -> dict[int, form.Reused]:
    taken = [made for made in reading.events(connection, run.id, kinds=["produced"]) if "reused" in made]
    designs = {made["visit"]: proofs[made["visit"]]["design"] for made in taken}
    codes = {design: reading.plan(connection, design).code for design in set(designs.values())}
    return {
        visit: form.Reused(agent=made["agent"], lap=made["lap"], run=made["reused"], design=design, code=codes[design])
        for made, (visit, design) in zip(taken, designs.items(), strict=True)
    }


def _fork(connection: Connection, run: Run, reused: Mapping[int, form.Reused]) -> form.Fork | None:
    for forked in reading.events(connection, run.id, kinds=["forked"]):
        return form.Fork(of=forked["of"], at=forked["agent"], by=run.forked_by, reused=tuple(reused.values()))
    return None


def _calls(connection: Connection, run: Run) -> list[form.Call]:
    calls = actions.calls_of(connection, run)
    makers = reading.runs_by_id(connection, list({attempt.run for call in calls for attempt in call.attempts}))
    askers = {maker.id: (maker.requester, *maker.forked_by) for maker in makers.values()}
    return [
        form.Call(
            key=call.key,
            tool=call.tool,
            result=call.result,
            attempts=tuple(
                form.Attempt(
                    **each.model_dump(include=set(form.Attempt.model_fields)), asked_by=askers.get(each.run, ())
                )
                for each in call.attempts
            ),
        )
        for call in calls
    ]


def _proofs(connection: Connection, run: Run) -> dict[int, dict[str, str]]:
    table = tables.entries.c
    rows = connection.execute(select(table.visit, table.plan, table.token).where(table.run == run.id))
    return {row.visit: {"design": row.plan, "token": row.token} for row in rows}


def _hops(connection: Connection, run: Run, proofs: Mapping[int, Mapping[str, str]]) -> Iterator[form.Hop]:
    for hop in reading.events(connection, run.id, kinds=["hop"]):
        ends = {"source": hop["from"], "target": hop["to"], "pattern": hop["pattern"]}
        yield form.Hop(**ends, lap=hop["lap"], at=hop["gated"], run=hop.get("reused"), **proofs[hop["visit"]])


def _stored_plan(connection: Connection, used: str) -> bytes:
    body: str = connection.execute(select(tables.plans.c.body).where(tables.plans.c.digest == used)).scalar_one()
    return body.encode()


def _json(value: Any) -> bytes:
    return to_json(value, indent=1)
