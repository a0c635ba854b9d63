"""`iris pack`."""

from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.asking import follow
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, OutOption, TokenOption

app = typer.Typer(rich_markup_mode=None)


@app.command()
def pack(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The pack: its sections and limits, in YAML.")],
    period: Annotated[
        str | None, typer.Option(help="Such as 2026-Q3 or 2026-09. Else the file's, else the last complete quarter.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="en|fr", help="Else the file's, else English.")] = None,
    catalog: Annotated[str | None, typer.Option(metavar="NAME", help="Else the file's, else demo.")] = None,
    out: OutOption = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Run a saved list of questions and limits for one period, as one report."""
    from iris_wot.jobs.pack.file import read_pack

    # A mistake in the file is reported without waiting for a server.
    document = read_pack(file, period=period, language=language, catalog=catalog)
    shared.check_writable(out)
    with shared.server(home, token, model, model_url) as client:
        follow(client, client.pack(document), out, as_json)
