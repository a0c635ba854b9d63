"""Commands about runs that exist."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from iris_wot.cli import shared, waits
from iris_wot.cli.asking import describe, save_report
from iris_wot.cli.shared import HomeOption, JsonOption, OutOption, RunArgument, TokenOption, say
from iris_wot.errors import Invalid


class Verb(StrEnum):
    PUBLISH = "publish"
    REVISE = "revise"
    REFUSE = "refuse"


def runs(
    state: Annotated[list[str] | None, typer.Option(help="Only runs in this state. It repeats.")] = None,
    limit: int = 50,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """List runs, newest first."""
    with shared.server(home, token) as client:
        found = client.runs(states=state or (), limit=limit)
    if as_json:
        shared.say_json({"runs": found})
    elif found:
        rows = [
            (r["id"][:8], r["state"], r["created"][:16].replace("T", " "), r["requester"], _asked(r)) for r in found
        ]
        shared.say_table(("Run", "State", "Asked (UTC)", "By", "Question"), rows)
        waits.say_hints(found)
    else:
        say(f"No run is {' or '.join(state)}." if state else "There are no runs yet. Start one with `iris ask`.")


def _asked(run: dict[str, Any]) -> str:
    scope = "; ".join(f"{name} = {', '.join(values)}" for name, values in run["scope"].items())
    wait = waits.waits_for(run)
    return f"{run['question'][:120]}" + f" ({scope[:80]})" * bool(scope) + f"\nWaits for {wait}" * bool(wait)


def review(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]", help="Without one, the queue is listed.")] = None,
    decision: Annotated[Verb | None, typer.Argument(help="Without one, the report is shown and saved.")] = None,
    sha256: Annotated[str, typer.Option(help="The hash of the report that you read, or its start.")] = "",
    note: Annotated[str | None, typer.Option(help="With publish, also the reason for waiving warnings.")] = None,
    place: Annotated[str | None, typer.Option(help="Revise only this: sections.0, executive_summary.")] = None,
    text: Annotated[str | None, typer.Option(help="Your own words for that place.")] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="With revise: on today's data.")] = False,
    out: OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """List the reports and calls that wait, read one, or decide on a report."""
    if run_id is None:
        runs(["parked", "held", "awaiting_approval"], 1_000, as_json, token, home)
        return
    if decision and len(sha256) < shared.HASH_PREFIX:
        raise Invalid(f"A decision names the report that you read. Add --sha256, as `iris review {run_id}` prints it.")
    with shared.server(home, token) as client:
        run = shared.find_run(client, run_id)
        if decision:
            named = run["report_sha256"] if (run["report_sha256"] or "").startswith(sha256) else sha256
            more = {"note": note, "place": place, "text": text, "refresh": refresh}
            run = client.wait(client.decide(run["id"], decision, named, **more)["id"])
        saved = save_report(client, run, out) if run["report_sha256"] and (out or not (as_json or decision)) else None
        laps = client.laps(run["id"]) if run["report_sha256"] and not as_json else []
    if as_json:
        shared.say_json(run)
        return
    dropped = decision == Verb.REVISE and run["report_sha256"] == named
    if laps and laps[-1]["diff"] and not dropped:
        _say_diff(laps[-1]["diff"], "not cited" if run["catalog"] else "absent")
    if run["approval"] and not decision:
        waits.say_context(run)
    describe(run)
    if run["data"] and run["data"]["warning"]:
        _say_newer(run["data"])
    if saved:
        say(f"Report: {saved}")
    if run["state"] in ("parked", "held"):
        verbs = "|".join(verb for verb in Verb if run["state"] == "parked" or verb != Verb.PUBLISH)
        say(f"Decide with: iris review {run['id'][:8]} {verbs} --sha256 {run['report_sha256'][:12]}")


def _say_newer(data: dict[str, Any]) -> None:
    say(f"warning ({data['warning']['rule']}): {data['warning']['issue']}")
    for figure in data["changes"]["restated"] if data["changes"] else ():
        say(f"  {figure['label']}: {figure['published']} -> {figure['now'] or 'not available'}")
    if data["later"]:
        say(f"  The data now runs to {data['later']}.")
    say(
        "  To move it to today's data, revise it with --refresh."
        if data["can_refresh"]
        else f"  {data['warning']['fix']}"
    )


def marked(parts: list[list[str]], longest: int | None = None) -> str:
    """A diff of words on one line. Of a run of words that is longer than `longest`, the middle is left out."""
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}

    def short(words: str) -> str:
        return f"{words[: longest // 2]} … {words[-longest // 2 :]}" if longest and len(words) > longest else words

    return "".join(marks[kind].format(short(words)) for kind, words in parts)


def _say_diff(diff: dict[str, Any], absent: str) -> None:
    say("Since the lap before:" if diff["text"] or diff["figures"] else "No word or figure has changed in this lap.")
    for change in diff["text"]:
        say(f"  {change['place']}: {marked(change['parts'])}")
    for figure in diff["figures"]:
        say(f"  {figure['label']}: {figure['before'] or absent} -> {figure['after'] or absent}")
    if diff["left_out"]:
        say(f"  And {diff['left_out']:,} more.")
    for finding in diff["findings"]["resolved"]:
        say(f"  resolved: {finding['issue']}")


def cancel(
    run_id: RunArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None
) -> None:
    """Cancel a run that is at work or waits mid-way. One that is being revised goes back to its earlier report."""
    with shared.server(home, token) as client:
        run = client.cancel(shared.find_run(client, run_id)["id"])
    shared.say_json(run) if as_json else say(f"Run {run['id'][:8]} is {run['state']}. {run['message']}")


def trace(
    run_id: RunArgument,
    span: Annotated[str | None, typer.Option(metavar="ID", help="Show this span with its payloads.")] = None,
    find: Annotated[str | None, typer.Option(metavar="TEXT", help="Mark the spans whose payloads hold this.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Show a run's spans as a waterfall."""
    from iris_wot.cli.waterfall import say_span, say_waterfall

    with shared.server(home, token) as client:
        spans = client.spans(shared.find_run(client, run_id)["id"], payloads=bool(as_json or span or find))
    if span and not (spans := [row for row in spans if row["span_id"].startswith(span)]):
        raise Invalid(f"This run has no span {span!r}. Leave out --span to list them.")
    if as_json:
        shared.say_json({"spans": spans})
    elif span:
        say_span(spans[0])
    else:
        say_waterfall(spans, find)
