"""Checking that each call in a bundle had the approval that it needed."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from iris_wot.documents import digest
from iris_wot.hive.bundle import format as form
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.trust.gate import Denied, Gate


def faults(files: Mapping[str, bytes], manifest: form.Manifest, calls: Sequence[form.Call]) -> Iterator[str]:
    yield from _unlisted(files, manifest, calls)
    used = Counter((each.run, each.approval) for call in calls for each in call.attempts if each.approval)
    if max(used.values(), default=0) > 1:
        yield "One approval was used for two attempts."
    for call in calls:
        for number, attempt in enumerate(call.attempts):
            for fault in _of_attempt(files, manifest, call.tool, attempt, call.attempts[:number]):
                yield f"Attempt {number + 1} to call {call.tool} {fault}"


def _unlisted(files: Mapping[str, bytes], manifest: form.Manifest, calls: Sequence[form.Call]) -> Iterator[str]:
    listed = Counter((call.key, each.run) for call in calls for each in call.attempts)
    done = {call.key for call in calls if any(each.ending == "done" for each in call.attempts)}
    for event in json.loads(files[form.EVENTS]):
        if event["type"] == "effect_begun":
            listed[made := (event["call"], event.get("reused", manifest.run))] -= 1
            if listed[made] < 0:
                yield f"The run called {event['tool']}, and {form.CALLS} lacks that attempt."
        elif event["type"] == "effect_reused" and event["call"] not in done:
            yield f"The run reused a result of {event['tool']}, and {form.CALLS} lacks that call."


def _of_attempt(
    files: Mapping[str, bytes],
    manifest: form.Manifest,
    tool: str,
    attempt: form.Attempt,
    earlier: Sequence[form.Attempt],
) -> Iterator[str]:
    stored = files[form.plan_file(attempt.design)]
    member = Plan.model_validate_json(stored).members.get(attempt.agent)
    if digest(json.loads(stored)) != attempt.design or not (member and (effect := member.effects.get(tool))):
        yield "is not in its design."
    elif attempt.approval or attempt.approved_by or attempt.token:
        yield from _of_approval(manifest, tool, attempt)
    else:
        # One that was cut off may have ended since, so its key is what tells that this is its repetition.
        repeated = [each for each in earlier if each.idempotency_key == attempt.idempotency_key]
        safe = [each for each in repeated if effect.idempotent and each.arguments == attempt.arguments]
        if effect.approval and not any(each.run == attempt.run for each in safe):
            yield "needed an approval, and has none."
        elif not safe and (repeated or any(each.ending != "refused" for each in earlier)):
            yield "repeats one that may have happened, and has no approval."


def _of_approval(manifest: form.Manifest, tool: str, attempt: form.Attempt) -> Iterator[str]:
    holder = {"run": attempt.run, "design": attempt.design, "agent": attempt.agent}
    try:
        gate = Gate(manifest.token_key, lambda: attempt.at)
        approver = gate.admit_call(attempt.token, attempt.approval or "", tool, attempt.arguments, **holder)
    except Denied as denial:
        yield f"was not authorized. {denial}"
        return
    if approver != attempt.approved_by:
        yield f"names {attempt.approved_by} as its approver, and its token names {approver}."
    if approver in attempt.asked_by or (attempt.run == manifest.run and approver == manifest.requester):
        yield f"was approved by {approver}, who asked for its run."
