"""A bar on the terminal while the server brings data in."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from iris_wot.client import Client, Json


def with_bar(client: "Client", request: Callable[[], "Json"], name: str) -> "Json":
    """`name` is what the server keeps this job's progress under."""
    from concurrent.futures import Future, wait
    from threading import Thread

    from rich.console import Console
    from rich.progress import Progress

    outcome: Future[Json] = Future()

    def send() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:
            outcome.set_exception(error)

    # A daemon, so that Ctrl-C need not wait for it.
    Thread(target=send, daemon=True).start()
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("reading", total=1)
        while wait([outcome], 0.3).not_done:
            if console.is_terminal and (now := client.import_progress(name))["step"]:
                bar.update(task, description=now["step"], completed=now["done"])
    return outcome.result()
