"""Commands by which a report proves itself."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from iris_wot import revealing
from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, OutOption, RunArgument, TokenOption, say
from iris_wot.errors import Invalid


def check(
    run_id: RunArgument,
    text: Annotated[str, typer.Argument(help="Any prose, or - to read it from standard input.")] = "-",
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Check prose against a run's data. Exit 1 if a claim is contradicted or cannot be verified."""
    try:
        text = sys.stdin.buffer.read(1_000_000).decode("utf-8-sig") if text == "-" else text
    except UnicodeDecodeError:
        raise Invalid("The text is not UTF-8. Save it as UTF-8.") from None
    with shared.server(home, token) as client:
        checked = client.check(shared.find_run(client, run_id)["id"], text)
    if as_json:
        shared.say_json(checked)
    else:
        for claim in checked["claims"]:
            say(f"{claim['verdict']}: {claim['text']}\n  {claim['reason']}")
        for number in checked["numbers"]:
            told = (number["reading"] and f"{number['reading']} is {number['shown']}.", number["note"])
            say(f"{number['status']}: {number['text']}\n  {' '.join(filter(None, told))}".rstrip())
        say(f"Verdict: {checked['verdict']}")
    if checked["verdict"] in ("contradicted", "unverifiable"):
        raise typer.Exit(1)


def recheck(
    run_id: RunArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None
) -> None:
    """Run a report's queries on today's data, and show the figures that have been restated."""
    with shared.server(home, token) as client:
        found = client.recheck(shared.find_run(client, run_id)["id"])
    if as_json:
        shared.say_json(found)
        return
    if found["restated"]:
        rows = [(f["id"], f["label"], _number(f["published"]), _number(f["now"])) for f in found["restated"]]
        shared.say_table(("Figure", "Is", "In the report", "Now"), rows)
    say(f"{len(found['restated'])} of {found['figures']} figures restated; {found['rows_changed']} row(s) changed.")


def bundle(
    run_id: RunArgument,
    out: OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Save a published report's evidence bundle."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        run = shared.find_run(client, run_id)
        shared.save(path := out or Path(f"iris-report-{run['id'][:8]}.zip"), client.bundle(run["id"]))
    shared.say_json({"bundle": str(path)}) if as_json else say(f"Bundle: {path}")


def key(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Print the public key that signs this home's bundles."""
    from iris_wot.hive.bundle.keys import signing_key, spell
    from iris_wot.home import Home

    written = spell(signing_key(Home.open(home)).public_key())
    shared.say_json({"key": written}) if as_json else say(written)


def verify(
    bundle: Path,
    key: Annotated[str, typer.Option(metavar="PUBLIC_KEY", help="As `iris key` prints it, or a file that holds it.")],
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Check an evidence bundle, with no home, server or network."""
    from iris_wot.documents import read_bytes
    from iris_wot.hive.bundle.keys import public_key
    from iris_wot.hive.bundle.verify import verify
    from iris_wot.jobs.web.bundles import BankingEvidence

    in_file = len(key) < 250 and Path(key).is_file()
    written = read_bytes(Path(key)).decode("ascii", "replace") if in_file else key
    found = verify(bundle, public_key(written), BankingEvidence())
    if as_json:
        shared.say_json(found.model_dump(mode="json"))
    elif found.ok and found.manifest:
        approval = found.manifest.approval
        say(f"Verified: signature, {len(found.manifest.files)} files, {found.figures} figures, {found.hops} hops.")
        for note in found.notes:
            say(note)
        say(f"Asked by {found.manifest.requester}: {found.manifest.will}")
        if fork := found.manifest.fork:
            say(f"A fork of run {fork.of} at {fork.at}, by {', '.join(fork.by)}.")
            for origin in dict.fromkeys(each.run for each in fork.reused):
                visits = dict.fromkeys(f"{each.agent} (lap {each.lap})" for each in fork.reused if each.run == origin)
                say(f"Reused from run {origin}: {', '.join(visits)}.")
        for call in found.calls:
            for attempt in call.attempts:
                where = f" in run {attempt.run}" * (attempt.run != found.manifest.run)
                allowed = f", approved by {attempt.approved_by}" if attempt.approved_by else ""
                ending = attempt.ending if attempt.ending in ("done", "refused") else "cut off"
                arguments = revealing.for_terminal(json.dumps(attempt.arguments, ensure_ascii=False))
                say(f"Call of {call.tool}{where}{allowed}, {ending}: {arguments}")
        say(f"Approved by {approval.by} at {approval.at:%Y-%m-%d %H:%M} UTC: SHA-256 {approval.report_sha256}")
    else:
        say("\n- ".join(["The bundle does not verify:", *found.faults]))
    if not found.ok:
        raise typer.Exit(1)


def _number(value: str | None) -> str:
    from decimal import Decimal

    return "not available" if value is None else f"{round(Decimal(value), 8).normalize():,f}"
