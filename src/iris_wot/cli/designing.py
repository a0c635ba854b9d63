"""`iris design`."""

from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, OutOption, TokenOption, say, tell

app = typer.Typer(help="Make, show and check designs.", no_args_is_help=True, rich_markup_mode=None)

_Web = Annotated[str | None, typer.Argument(metavar="[WEB]", help="A name or a folder. Else the banking web.")]


@app.command()
def check(
    file: Path,
    web: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Use this folder's members.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Check a design's XML against the members' contracts."""
    from iris_wot.assets import ASSETS
    from iris_wot.documents import read_bytes
    from iris_wot.errors import Invalid
    from iris_wot.wot.design.conformance import check_xml
    from iris_wot.wot.design.design import Fault
    from iris_wot.wot.design.roster import load_members

    if web and (web / "web.py").exists():
        from iris_wot.wot.architect.loading import compiled

        members = compiled(web).members
    else:
        members = load_members(web or ASSETS)
    try:
        _, faults = check_xml(read_bytes(file), members)
    except Invalid as error:
        faults = [Fault(code="unreadable", where="file", message=str(error))]
    if as_json:
        shared.say_json({"ok": not faults, "faults": [fault.model_dump() for fault in faults]})
    else:
        say("\n".join(f"{f.code} at {f.where}: {f.message}" for f in faults) or f"{file} is a sound design.")
    if faults:
        raise typer.Exit(1)


@app.command()
def new(
    web: _Web = None,
    out: OutOption = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Have the architect design a web. The design is cached until its brief, members or model change."""
    from iris_wot.wot.design.xml import read_design

    shared.check_writable(out)
    with shared.server(home, token, model, model_url) as client:
        made = client.design(web)
    if out:
        shared.save(out, made["xml"].encode())
    if as_json:
        shared.say_json(made)
        return
    design, _ = read_design(made["xml"].encode())
    assert design
    shared.say_table(("From", "To", "Pattern"), [(edge.source, edge.target, edge.pattern) for edge in design.edges])
    tell(f"Design: {made['author']}{', from the cache' if made['cached'] else ''}. `iris design show` prints its XML.")


@app.command()
def show(
    web: _Web = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Print the XML of the design that a web runs on."""
    with shared.server(home, token, model, model_url) as client:
        made = client.design(web)
    shared.say_json(made) if as_json else say(made["xml"].rstrip())
