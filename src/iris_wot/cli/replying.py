"""Commands for a run that waits in the middle of its work."""

from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.asking import describe
from iris_wot.cli.shared import HomeOption, JsonOption, RunArgument, TokenOption
from iris_wot.errors import Invalid

if TYPE_CHECKING:
    from iris_wot.client import Client
    from iris_wot.client_types import Run

HashOption = Annotated[str, typer.Option("--sha256", help="The hash of the call that you read, or its start.")]


def approve(
    run_id: RunArgument,
    sha256: HashOption = "",
    note: Annotated[str | None, typer.Option(help="It is kept with the approval.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Allow the one call that a run waits to make."""
    _require_hash(run_id, sha256)
    with shared.server(home, token) as client:
        _say_next(client, client.approve(*_call(client, run_id, sha256), note=note), as_json)


def deny(
    run_id: RunArgument,
    sha256: HashOption = "",
    note: Annotated[str | None, typer.Option(help="Why. The agent is told.")] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Deny the call that a run waits to make."""
    _require_hash(run_id, sha256)
    with shared.server(home, token) as client:
        _say_next(client, client.deny(*_call(client, run_id, sha256), note=note), as_json)


def answer(
    run_id: RunArgument,
    text: Annotated[str, typer.Argument(metavar="ANSWER")],
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Answer the question that a run of yours asks."""
    with shared.server(home, token) as client:
        _say_next(client, client.answer(shared.find_run(client, run_id)["id"], text), as_json)


def _require_hash(run_id: str, sha256: str) -> None:
    if len(sha256) < shared.HASH_PREFIX:
        raise Invalid(f"Name the call that you read. Add --sha256, as `iris review {run_id}` prints it.")


def _call(client: "Client", run_id: str, start: str) -> tuple[str, str]:
    run = shared.find_run(client, run_id)
    waiting = run["approval"]["sha256"] if run["approval"] else ""
    return run["id"], waiting if waiting.startswith(start) else start


def _say_next(client: "Client", run: "Run", as_json: bool) -> None:
    run = client.wait(run)
    shared.say_json(run) if as_json else describe(run)
