"""`iris secret`. These need the home alone, so they start no server. No command prints a value."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, say

if TYPE_CHECKING:
    from iris_wot.wot.trust.vault import Vault

app = typer.Typer(help="Keep the secrets that webs declare.", no_args_is_help=True, rich_markup_mode=None)

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="Such as BANK_KEY.")]


@app.command("set")
def set_(name: NameArgument, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Store a secret, from a hidden prompt or standard input. A running server uses it at once."""
    from iris_wot.wot.trust.vault import MAX_SECRET_CHARS

    (vault := _vault(home)).path(name)
    if sys.stdin.isatty():
        value = typer.prompt(name, hide_input=True, err=True)
    else:
        value = sys.stdin.buffer.read(5 * MAX_SECRET_CHARS).decode(errors="surrogateescape")
    vault.store(name, value)
    if name in vault.given:
        shared.tell(f"Warning: IRIS_SECRET_{name} is set here. In the server's environment, it outranks this value.")
    shared.say_json({"secret": name}) if as_json else say(f"{name} is set.")


@app.command("list")
def list_(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """List the names of the stored secrets."""
    names = _vault(home).stored()
    shared.say_json({"secrets": names}) if as_json else say("\n".join(names) or "No secret is stored.")


@app.command()
def remove(name: NameArgument, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Remove a stored secret. The runs of a web that declares it then fail."""
    _vault(home).remove(name)
    shared.say_json({"secret": name}) if as_json else say(f"{name} is removed.")


def _vault(home: Path | None) -> "Vault":
    from iris_wot.home import Home
    from iris_wot.wot.trust.vault import Vault

    return Vault.of(Home.open(home))
