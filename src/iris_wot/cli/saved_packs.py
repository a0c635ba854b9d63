"""`iris packs`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.asking import follow
from iris_wot.cli.shared import HomeOption, JsonOption, OutOption, RunArgument, TokenOption, say
from iris_wot.errors import Invalid, NotFound, unknown

if TYPE_CHECKING:
    from iris_wot.client import Client, Json

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Keep packs, write in them, and have them run.")

PackArgument = Annotated[str, typer.Argument(metavar="PACK", help="A saved pack's title, or the start of its id.")]
SectionOption = Annotated[int, typer.Option(min=0, metavar="N", help="Its number, or 0 for the key messages.")]


@app.command("list")
def list_(as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """List the saved packs."""
    with shared.server(home, token) as client:
        found = client.packs()
    if as_json:
        return shared.say_json({"packs": found})
    rows = [(p["id"][:8], p["title"], p["catalog"], p["period"], p["owner"], _runs(p)) for p in found]
    return shared.say_table(("Pack", "Title", "Catalog", "Period", "Owner", "Runs"), rows)


@app.command()
def save(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The pack, in YAML.")],
    over: Annotated[str | None, typer.Option(metavar="PACK", help="The saved pack that it replaces.")] = None,
    automatic: Annotated[bool, typer.Option("--automatic", help="Run it when its catalog gains a period.")] = False,
    catalog: Annotated[str | None, typer.Option(metavar="NAME", help="Else the file's, else demo.")] = None,
    period: Annotated[str | None, typer.Option(help="Such as 'last month'. Else the file's.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Save a pack's file."""
    from iris_wot.jobs.pack.file import read_pack

    pack = read_pack(file, catalog=catalog, period=period)
    with shared.server(home, token) as client:
        if over:
            _show(client.change_pack(_find(client, over), pack, automatic=automatic or None), as_json)
        else:
            _show(client.save_pack(pack, automatic=automatic), as_json)


@app.command()
def add(
    run: RunArgument,
    to: Annotated[str | None, typer.Option(metavar="PACK", help="A saved pack.")] = None,
    title: Annotated[str | None, typer.Option(help="Of a new pack.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Add an answer to a pack, without its period."""
    if (to is None) == (title is None):
        raise Invalid("Give either --to and a saved pack, or --title for a new one.")
    with shared.server(home, token) as client:
        _show(client.add_to_pack(shared.find_run(client, run)["id"], to=to and _find(client, to), title=title), as_json)


@app.command()
def show(
    pack: PackArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it there, as a pack's file.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Show a saved pack and its editions."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        saved = client.saved_pack(_find(client, pack))
        if out:
            shared.save(out, client.pack_file(saved["id"]))
    _show(saved, as_json)


@app.command()
def run(
    pack: PackArgument,
    period: Annotated[str | None, typer.Option(help="Such as 2026-Q3. Else the pack's.")] = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Run an edition of a saved pack."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        follow(client, client.run_pack(_find(client, pack), period=period), out, as_json)


@app.command()
def automatic(
    pack: PackArgument,
    off: Annotated[bool, typer.Option("--off", help="Run it only when asked.")] = False,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Have a saved pack run by itself when its catalog gains a period."""
    with shared.server(home, token) as client:
        _show(client.change_pack(_find(client, pack), automatic=not off), as_json)


@app.command()
def remove(pack: PackArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """Remove a saved pack. Its editions stay."""
    with shared.server(home, token) as client:
        client.remove_pack(found := _find(client, pack))
    shared.say_json({"removed": found}) if as_json else say(f"Removed {found[:8]}.")


@app.command()
def figures(
    run: RunArgument,
    words: Annotated[str, typer.Argument(help="Only those that have these words.")] = "",
    section: SectionOption = 0,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """List the live figures that a section's commentary can take."""
    with shared.server(home, token) as client:
        found = client.live_figures(shared.find_run(client, run)["id"], section, words)
    rows = [(each["write"], each["shown"], each["label"]) for each in found]
    shared.say_json({"figures": found}) if as_json else shared.say_table(("Write", "Now", "Is"), rows)


@app.command()
def write(
    run: RunArgument,
    text: Annotated[str, typer.Argument(help="The commentary. An empty one removes it.")],
    section: SectionOption = 0,
    out: OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Write a section's commentary in a pack that waits for review."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        found = shared.find_run(client, run)
        follow(client, client.write(found["id"], found["report_sha256"] or "", {section: text}), out, as_json)


@app.command()
def reread(
    run: RunArgument,
    section: Annotated[list[int] | None, typer.Option(metavar="N", help="Else all. It repeats.")] = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Confirm that commentary from another period still stands."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        found = shared.find_run(client, run)
        if not (chosen := section or [s["section"] for s in client.commentary(found["id"]) if s["carried_from"]]):
            raise Invalid("This pack has no commentary from another period.")
        follow(client, client.write(found["id"], found["report_sha256"] or "", reread=chosen), out, as_json)


def _find(client: "Client", given: str) -> str:
    packs = client.packs()
    found = [each for each in packs if each["title"].casefold() == given.strip().casefold()]
    found = found or [each for each in packs if given and each["id"].startswith(given)]
    if not found:
        raise NotFound(unknown("saved pack", given, {each["title"] for each in packs}))
    if found[1:]:
        raise Invalid(f"{given!r} may be any of {', '.join(each['id'][:8] for each in found)}. Give one of those ids.")
    return str(found[0]["id"])


def _runs(saved: "Json") -> str:
    return "waiting" if saved["waiting"] else "by itself" if saved["automatic"] else "when asked"


def _show(saved: "Json", as_json: bool) -> None:
    if as_json:
        return shared.say_json(saved)
    say(f"{saved['title']} ({saved['id'][:8]}): {saved['catalog']}, {saved['period']}. Runs: {_runs(saved)}.")
    if saved["waiting"]:
        say(saved["waiting"])
    for number, section in enumerate(saved["pack"]["sections"], 1):
        say(f"{number:3}. {section['ask']}")
    for each in saved["editions"]:
        say(f"Edition {each['period']}: {each['id'][:8]}, {each['state']}")
    return None
