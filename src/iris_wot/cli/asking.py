"""Commands that start a run and follow it."""

import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared, waits
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, OutOption, TokenOption, say, tell
from iris_wot.errors import Invalid

if TYPE_CHECKING:
    from iris_wot.client import Client, Json


def ask(
    question: str,
    catalog: Annotated[str | None, typer.Option(metavar="NAME", help="The default is demo.")] = None,
    follows: Annotated[str | None, typer.Option(metavar="RUN", help="The run that this follows up or answers.")] = None,
    out: OutOption = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Answer a banking question with a checked report."""
    if not question.strip():
        raise Invalid('The question is empty. Ask something such as "Loan portfolio by branch Q4".')
    shared.check_writable(out)
    with shared.server(home, token, model, model_url) as client:
        earlier = shared.find_run(client, follows)["id"] if follows else None
        follow(client, client.ask(question, catalog=catalog, follows=earlier), out, as_json)


def run(
    web: Annotated[str, typer.Argument(metavar="WEB", help="A registered web's name, or a web's folder.")],
    will: Annotated[str, typer.Argument(help="The request, which every agent sees.")],
    inputs: Annotated[Path | None, typer.Option(metavar="FILE", help="A YAML or JSON mapping for the members.")] = None,
    attach: Annotated[list[str] | None, typer.Option(metavar="INPUT=FILE", help="A file as an input. Repeats.")] = None,
    out: OutOption = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Run a web of your own."""
    from iris_wot.documents import read_yaml
    from iris_wot.wot.design.snapshot import BRIEF_FILE, require_web

    # A mistake in a file is reported without waiting for a server.
    if "/" in web:
        require_web(Path(web))
        if Path(web, BRIEF_FILE).exists():
            from iris_wot.wot.architect.brief import load_web

            load_web(Path(web))
    if not isinstance(given := (read_yaml(inputs) if inputs else None) or {}, dict):
        raise Invalid(f"{inputs} must hold a mapping, with a line such as `amount: 12` for each input.")
    given |= _attached(attach or [])
    shared.check_writable(out)
    with shared.server(home, token, model, model_url) as client:
        started = client.run(web, will, inputs=given)
        if started.version and Path(web).is_dir():
            tell(f"This is version {started.version} of the registered web. For the folder, write ./{web}.")
        follow(client, started, out, as_json)


def _attached(pairs: list[str]) -> dict[str, Path | list[Path]]:
    """An input that is named twice, or as `name[]`, is a list."""
    files: dict[str, list[Path]] = {}
    for name, _, file in (pair.partition("=") for pair in pairs):
        if not (name and Path(file).is_file()):
            raise Invalid(f"--attach takes an input's name and a file, as in receipt=scan.pdf. {file!r} is no file.")
        files.setdefault(name, []).append(Path(file))
    return {name.removesuffix("[]"): own if own[1:] or name.endswith("[]") else own[0] for name, own in files.items()}


def watch(client: "Client", run: "Json") -> "Json":
    """Show its progress until it is neither queued nor running."""
    began, last = time.monotonic(), None
    for event in client.events(run["id"]):
        if (line := _progress(event)) and line != last:  # the parts of a split take the same hop
            tell(f"{time.monotonic() - began:5.1f} s  {(last := line)}")
    return client.wait(run["id"])


def follow(client: "Client", run: "Json", out: Path | None, as_json: bool) -> None:
    """Show progress, keep the report, and exit with 0 only if it is parked or done."""
    run = watch(client, run)
    saved = save_report(client, run, out) if run["report_sha256"] and (out or not as_json) else None
    if as_json:
        shared.say_json(run)
    else:
        describe(run)
        if saved:
            say(f"Report: {saved}")
    if run["state"] not in ("parked", "done"):
        raise typer.Exit(1)


def save_report(client: "Client", run: "Json", out: Path | None) -> Path:
    report = client.export(run["id"], "html")
    shared.save(path := out or Path(report.name), report)
    return path


def describe(run: "Json", summary: bool = True) -> None:
    bag = run["bag"]
    if run["state"] == "done":
        say(f"\n{run['message']}")
        return
    if reading := bag.get("parsed_query", {}).get("reading") if run["catalog"] else None:
        say(f"\nRead as: {reading}")
    if summary and run["report_sha256"] and run["state"] != "held" and (content := bag.get("report_content")):
        say("\n" + re.sub(r"\s*\[F\d+\]", "", f"{content['title']}\n{content['executive_summary']}"))
    # `iris review` tells of newer data by itself, with what it would change.
    for finding in (each for each in run["findings"] if each != (run["data"] or {}).get("warning")):
        fix = f"\n  {finding['fix']}" if finding["fix"] else ""
        say(f"\n{finding['severity']} ({finding['rule']}, {finding['place']}): {finding['issue']}{fix}")
    state = "parked, and waits for a reviewer" if run["state"] == "parked" else run["state"]
    state = (
        {"awaiting_approval": "awaiting approval", "needs_input": "waiting for an answer"}.get(state, state)
        if run["web"]
        else state
    )
    say(f"\nRun {run['id'][:8]} is {state}." + (f" {run['message']}" if run["message"] else ""))
    if run.get("notice"):
        say(run["notice"])
    for choice in run["choices"]:
        say(f"  - {choice}")
    waits.say_wait(run)


def _progress(event: "Json") -> str | None:
    match event["type"]:
        case _ if "reused" in event:
            return None
        case "forked":
            return f"forked at {event['agent']}, lap {event['lap']}: {event['visits_reused']} visit(s) reused"
        case "designed":
            return f"design: {'cached' if event['cached'] else event['author']}"
        case "hop":
            return f"{event['from']} -> {event['to']} ({event['pattern']})"
        case "verdict":
            return f"{event['agent']}: {'pass' if event['passed'] else 'not passed'}"
        case "denied" | "stood_in" | "refused":
            return f"{event['agent']}: {event['message'].splitlines()[0]}"
        case "effect_begun":
            return f"{event['agent']}: calls {event['tool']}"
        case "effect_reused":
            return f"{event['agent']}: reuses the result of {event['tool']}"
        case "redelivered":
            return f"{event['agent']}: delivered again"
    return None
