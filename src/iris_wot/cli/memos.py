"""Credit memos."""

from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.asking import follow
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, OutOption, TokenOption

app = typer.Typer(rich_markup_mode=None)


@app.command()
def memo(
    deal: Annotated[Path, typer.Argument(metavar="DEAL.yaml", help="The deal, in YAML or JSON.")],
    out: OutOption = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Write a credit memo on a deal, checked against the credit policy."""
    from iris_wot.credit.deal import read_deal
    from iris_wot.documents import read_bytes

    # A mistake in the file is reported without waiting for a server.
    given = read_deal(read_bytes(deal), str(deal)).model_dump(mode="json")
    shared.check_writable(out)
    with shared.server(home, token, model, model_url) as client:
        follow(client, client.memo(given), out, as_json)
