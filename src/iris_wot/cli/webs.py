"""`iris web`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, TokenOption, say

if TYPE_CHECKING:
    from iris_wot.client import Json

app = typer.Typer(help="Register webs, so that users can start them.", no_args_is_help=True, rich_markup_mode=None)

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A registered web.")]


@app.command()
def add(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Holds web.py, or brief.yaml and members/.")],
    role: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE", help="Who may start it. Repeats. Else as before, and at first analysts."),
    ] = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Register the folder as the next version of its web. Runs that have begun keep theirs."""
    from iris_wot.wot.design.snapshot import require_web

    require_web(folder)
    with shared.server(home, token, model, model_url) as client:
        web = client.add_web(folder, roles=role or ())
    shared.say_json(web) if as_json else say(f"{_title(web)} It can be started by: {', '.join(web['roles'])}.")


@app.command("list")
def list_(as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """List the registered webs."""
    with shared.server(home, token) as client:
        found = client.webs()
    if as_json:
        shared.say_json({"webs": found})
    elif not found:
        say("No web is registered for you. The home's owner adds one with `iris web add FOLDER`.")
    else:
        rows = [(w["name"], w["version"], w["code"][:12], ", ".join(w["roles"]), w["mission"]) for w in found]
        shared.say_table(("Web", "Version", "Code", "Started by", "Mission"), rows)


@app.command()
def show(name: NameArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """Show a web's inputs and versions."""
    with shared.server(home, token) as client:
        web = client.web(name)
    if as_json:
        return shared.say_json(web)
    say(f"{_title(web)} It can be started by: {', '.join(web['roles'])}.\n{web['mission']}")
    if names := (schema := web["inputs"] or {}).get("properties"):
        say("Inputs: " + ", ".join(each + " (optional)" * (each not in schema.get("required", ())) for each in names))
    say()
    return shared.say_table(("Version", "Code", "Added"), [each.values() for each in web["versions"]])


@app.command()
def remove(name: NameArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """Let nobody start a web. Its runs go on."""
    with shared.server(home, token) as client:
        web = client.remove_web(name)
    shared.say_json(web) if as_json else say(f"{name} is removed. Its runs go on.")


def _title(web: "Json") -> str:
    return f"{web['name']} is at version {web['version']} (code {web['code'][:12]})."
