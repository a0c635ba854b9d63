"""`iris mcp`."""

from contextlib import closing
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption
from iris_wot.errors import Forbidden, Invalid


def mcp(
    token: Annotated[str, typer.Option("--token", envvar="IRIS_TOKEN", help="The user to act as.")] = "",
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="A server elsewhere. The default is the home's.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Offer asking, checking and the metrics to an assistant, over the Model Context Protocol on stdio."""
    # Never the owner by default: a token left out of an assistant's settings must not open all the data.
    if not (token := token.strip()):
        raise Invalid(
            "Set IRIS_TOKEN to the token of the user to act as. `iris user add NAME --role analyst` makes one."
        )
    from iris_wot.cli.assistant import offer
    from iris_wot.client import Client

    with closing(Client(url, token)) if url is not None else shared.server(home, token) as client:
        try:
            client.runs(limit=1)
        except Forbidden:
            raise Forbidden("This token is mistyped or revoked. `iris user token NAME` makes another.") from None
        offer(client).run()
