"""Commands that fork a run, compare two, and keep one as a case."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from iris_wot.cli import shared
from iris_wot.cli.asking import follow
from iris_wot.cli.reviewing import marked
from iris_wot.cli.shared import HomeOption, JsonOption, OutOption, RunArgument, TokenOption, say
from iris_wot.errors import Invalid

if TYPE_CHECKING:
    from iris_wot.client import Json

_LINE_CHARS = 400


def fork(
    run_id: RunArgument,
    at: Annotated[str, typer.Option(metavar="AGENT", help="The first to work again. What came before is reused.")],
    lap: Annotated[int | None, typer.Option(min=1, metavar="N", help="By default, that agent's last.")] = None,
    latest: Annotated[bool, typer.Option("--latest", help="On the web's latest code, and not the run's own.")] = False,
    out: OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Run a failed or finished run again, from one of its agents on."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        follow(client, client.fork(shared.find_run(client, run_id)["id"], at, lap=lap, latest=latest), out, as_json)


def compare(
    run_id: RunArgument,
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="By default, the run it is a fork of.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Compare two runs, hop by hop."""
    with shared.server(home, token) as client:
        run = shared.find_run(client, run_id)
        if not (other or run["fork_of"]):
            raise Invalid("This run is no fork. Name the run to compare it with.")
        pair = (run["id"], shared.find_run(client, other)["id"]) if other else (run["fork_of"], run["id"])
        found = client.compare(*pair)
    shared.say_json(found) if as_json else _say_comparison(found)


def case(
    run_id: RunArgument,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Add it to this. Else it is printed.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Save a run as a case for `iris eval`."""
    from iris_wot.cli.scoring import read_cases

    shared.check_writable(file)
    known = read_cases(file) if file and file.exists() and file.stat().st_size else []
    with shared.server(home, token) as client:
        found = client.case(shared.find_run(client, run_id)["id"])
    if any(each.id == found["id"] for each in known):
        raise Invalid(f"{file} has the case {found['id']} already.")
    if file:
        before = file.read_bytes().rstrip() + b"\n" if known else b""
        shared.save(file, before + json.dumps(found).encode() + b"\n")
    if as_json or not file:
        say(json.dumps(found))
    else:
        say(f"{file} now has {len(known) + 1} case(s). Check what the last expects, and then: iris eval {file}")


def _say_comparison(found: "Json") -> None:
    for side in "ab":
        run, usage = found[side], found[side]["usage"]
        version = f", version {run['version']}" if run["version"] else ""
        cost = f", cost {usage['cost']}" if usage["cost"] else ""
        say(f"{side.upper()}  {run['id'][:8]}  {run['state']}{version}, {usage['calls']} model call(s){cost}")
        if run["message"]:
            say(f"   {run['message'][:_LINE_CHARS]}")
    if others := [name for name in ("design", "code") if found[f"same_{name}"] is False]:
        say(f"They differ in their {' and '.join(others)}.")
    _say_changes("The request", found["request"])
    say()
    rows = found["visits"]
    cells = [(_sign(row), row["lap"], _name(row), _cell(row["a"]), _cell(row["b"])) for row in rows]
    shared.say_table(("", "Lap", "Agent", "A", "B"), cells)
    for agent, changes in {row["agent"]: row["member"] for row in rows if row["member"]}.items():
        _say_changes(f"The member {agent}", changes)
    for row in rows:
        _say_changes(f"{_name(row)}, lap {row['lap']}", row["fields"])
    first = next((row for row in rows if not row["same"]), None)
    say(f"\nThey first differ at {_name(first)}, in lap {first['lap']}." if first else "\nNo visit differs.")


def _name(row: "Json") -> str:
    return str(row["agent"] if row["part"] is None else f"{row['agent']} (part {row['part'] + 1})")


def _sign(row: "Json") -> str:
    return "=" if row["same"] else "+" if not row["a"] else "-" if not row["b"] else "~"


def _cell(side: dict[str, Any] | None) -> str:
    if side is None:
        return "not visited"
    told = [
        side["outcome"] + (f" -> {', '.join(side['to'])}" if side["to"] else ""),
        side["reused"] and "reused",
        side["seconds"] is not None and f"{side['seconds'] * 1e3:,.0f} ms",
        side["calls"] and f"{side['calls']} call(s), {side['tokens']:,} tokens",
    ]
    return ", ".join(each for each in told if each)


def _say_changes(heading: str, changes: "Json | None") -> None:
    if not changes:
        return
    say(f"\n{heading}:")
    for change in changes["text"]:
        say(f"  {change['place']}: {marked(change['parts'], _LINE_CHARS // 2)}".replace("\n", "↵"))
    for value in changes["figures"]:
        say(f"  {value['label']}: {value['before'] or 'absent'} -> {value['after'] or 'absent'}")
    for name in changes["documents"]:
        say(f"  {name} differs.")
    if changes["left_out"]:
        say(f"  And {changes['left_out']:,} more.")
