"""The `iris` command. Commands import what they need when they run, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import (
    asking,
    data,
    designing,
    evaluating,
    exports,
    mcp,
    memos,
    operating,
    packs,
    proving,
    reviewing,
    shared,
    upkeep,
    users,
)
from iris_wot.errors import IrisError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback()
def _iris(home: Annotated[Path | None, typer.Option(hidden=True)] = None) -> None:
    """IRIS turns banking questions into audited reports. Try: iris ask "Loan portfolio by branch Q4" """
    if home:
        os.environ["IRIS_HOME"] = str(home)


for command in (
    asking.ask,
    operating.serve,
    operating.load,
    reviewing.runs,
    reviewing.review,
    reviewing.trace,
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
for group in (memos.app, packs.app, data.app, upkeep.app):
    app.add_typer(group)
app.add_typer(designing.app, name="design")
app.add_typer(users.app, name="user")


def main() -> None:
    try:
        app(prog_name="iris")
    except IrisError as error:
        shared.tell(f"Error: {error}")
        if "--json" in sys.argv:
            shared.say_json({"error": str(error)})
        sys.exit(1)
