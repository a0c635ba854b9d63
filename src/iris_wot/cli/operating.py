"""Commands for whoever runs IRIS."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, TokenOption, say
from iris_wot.cli.watching import with_bar
from iris_wot.errors import Invalid

DEFAULT_PORT = 8470


def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    on_demand: Annotated[bool, typer.Option(hidden=True)] = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Start everything, and serve until stopped."""
    from iris_wot.hive.config import load_config
    from iris_wot.home import Home
    from iris_wot.server.serve import serve
    from iris_wot.wot.runtime.cluster import LOG_FORMAT

    place = Home.open(home)
    config = load_config(place, model, model_url)
    if config.logs == "text":
        logging.basicConfig(level=logging.WARNING, format=LOG_FORMAT)

    def ready(url: str, links: dict[str, str]) -> None:
        minds = ", ".join(sorted(config.model.models)) or "rules, with no model"
        if as_json:
            shared.say_json({"url": url, "links": links})
            return
        say(f"IRIS is at {url}\nHome: {place.root}\nMind: {minds}")
        if links:
            say("\nAsk as the analyst, publish as the reviewer, read the trace as the engineer. Each link works once.")
            say("\n".join(f"  {name:<14} {link}" for name, link in links.items()))
        if not on_demand:
            say("\nFor a new sign-in link: iris user link NAME. `iris user list` has the names.")

    serve(place, config, host, port, ready, on_demand)


def load(
    catalog: Annotated[Path, typer.Argument(metavar="CATALOG.yaml")],
    directory: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Where its files are. The default is beside it.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Even if a user's upload has its name.")] = False,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Load the files that a catalog names, and register the catalog."""
    directory = directory or catalog.parent
    if not catalog.is_file():
        raise Invalid(f"There is no file {catalog}. Name a catalog, such as examples/berka/catalog.yaml.")
    if not directory.is_dir():
        raise Invalid(f"There is no folder {directory}. Give --from the folder that holds the catalog's files.")
    with shared.server(home, token) as client:
        loaded = with_bar(client, lambda: client.load(catalog, directory, replace=replace), str(catalog.resolve()))
    if as_json:
        shared.say_json(loaded)
        return
    shared.say_table(("Table", "Rows"), [(name, f"{rows:,}") for name, rows in loaded["tables"].items()])
    for warning in loaded["warnings"]:
        say(f"Warning: {warning}")
    name = loaded["catalog"]
    say(f'{name} is {"loaded" if loaded["changed"] else "unchanged"}. Ask with: iris ask --catalog {name} "..."')
