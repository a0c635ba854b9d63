"""What all commands share: their common options, their way to the server, and how they print."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from iris_wot.errors import Invalid

if TYPE_CHECKING:
    from iris_wot.client import Client, Json

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="Where all state lives. Else IRIS_HOME, else the data folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
TokenOption = Annotated[
    str | None, typer.Option("--token", help="Act as this token's user. Else IRIS_TOKEN's, else as the home's owner.")
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="ID", help="The model to use, or `claude`. With none, rules do the work."),
]
ModelUrlOption = Annotated[str | None, typer.Option("--model-url", metavar="URL", help="Any Messages API.")]
OutOption = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Where to write the result.")]
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, or the start of it.")]

#: How much of a hash a decision must name.
HASH_PREFIX = 8

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def token_of(given: str | None) -> str | None:
    """None is the owner. Click would take an empty variable for an unset one, and so for the owner too."""
    return os.environ.get("IRIS_TOKEN") if given is None else given


@contextmanager
def server(
    home: Path | None, token: str | None, model: str | None = None, model_url: str | None = None
) -> Iterator["Client"]:
    from iris_wot.client import connect

    starting = partial(tell, "Starting IRIS…")
    with connect(home, token=token_of(token), model=model, model_url=model_url, starting=starting) as client:
        yield client


def find_run(client: "Client", given: str) -> "Json":
    is_start = re.fullmatch("[0-9a-fA-F]{1,31}", given)
    matches = [run["id"] for run in client.runs(id_start=given, limit=2)] if is_start else []
    if len(matches) > 1:
        raise Invalid(f"Several runs start with {given!r}. Give more of the id.")
    return client.get(matches[0] if matches else given)


def plain(text: object) -> str:
    """Users', warehouse and model text must not steer the terminal."""
    return _CONTROL.sub("\ufffd", str(text))


def say(text: object = "") -> None:
    print(plain(text), flush=True)


def tell(text: object) -> None:
    """Progress and warnings, which leave standard output to the result."""
    print(plain(text), file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2), flush=True)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def check_writable(path: Path | None) -> None:
    """Before the work, and not after it."""
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise Invalid(f"Cannot write {path}: name a file in a folder that exists.")


def save(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise Invalid(f"Cannot write {path}: {error.strerror}. Name another file with --out.") from None
