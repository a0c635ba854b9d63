"""The `iris` command. Commands import what they need when they run, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from iris_wot.cli import (
    asking,
    data,
    debugging,
    designing,
    evaluating,
    exports,
    mcp,
    memos,
    operating,
    packs,
    papers,
    proving,
    replying,
    reviewing,
    saved_packs,
    secrets,
    shared,
    upkeep,
    users,
    webs,
)
from iris_wot.errors import IrisError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _say_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        shared.say(f"iris {version('iris-wot')}")
        raise typer.Exit


@app.callback()
def _iris(
    home: Annotated[Path | None, typer.Option(hidden=True)] = None,
    version: Annotated[bool, typer.Option("--version", callback=_say_version, help="Print the version.")] = False,
) -> None:
    """IRIS turns banking questions into audited reports. Try: iris ask "Loan portfolio by branch Q4" """
    if home:
        os.environ["IRIS_HOME"] = str(home)


for command in (
    asking.ask,
    operating.serve,
    operating.load,
    reviewing.runs,
    reviewing.review,
    replying.approve,
    replying.deny,
    replying.answer,
    reviewing.trace,
    debugging.fork,
    debugging.compare,
    debugging.case,
    reviewing.cancel,
    asking.run,
    proving.check,
    proving.recheck,
    proving.bundle,
    proving.key,
    proving.verify,
    exports.export,
    mcp.mcp,
):
    app.command()(command)
app.command("eval")(evaluating.evaluate)
for group in (memos.app, packs.app, papers.app, data.app, upkeep.app):
    app.add_typer(group)
app.add_typer(designing.app, name="design")
app.add_typer(saved_packs.app, name="packs")
app.add_typer(webs.app, name="web")
app.add_typer(secrets.app, name="secret")
app.add_typer(users.app, name="user")


def main() -> None:
    try:
        # Typer would itself print a usage mistake and exit, leaving --json with no document.
        sys.exit(app(prog_name="iris", standalone_mode=False))
    except IrisError as error:
        shared.tell(f"Error: {error}")
        _fail(str(error), 1)
    except typer.TyperException as error:
        error.show()  # type: ignore[attr-defined]
        _fail(error.format_message(), error.exit_code)
    except typer.Abort:
        shared.tell("Aborted.")
        _fail("Aborted.", 1)


def _fail(message: str, status: int) -> NoReturn:
    if "--json" in sys.argv:
        shared.say_json({"error": message})
    sys.exit(status)
