"""Running a model's Python in Monty, which has no files, environment or sockets."""

import asyncio
from collections.abc import Mapping
from html import escape
from typing import Any

from iris_wot.errors import Refusal

MAX_SECONDS = 3
MAX_MEMORY = 64 * 2**20
MAX_CALLS = 20_000
_WALL_SECONDS = 20
_PRINTED_BYTES = 100_000


async def run_sandboxed(code: str, inputs: Mapping[str, Any]) -> Any:
    """The value of the code's last expression. It may call `escape(text)`, since Monty has no `html` module."""
    from pydantic_monty import AsyncMonty, CollectString, MontyError, MontyRuntimeError, MontySyntaxError

    limits: Any = {"max_feed_duration_secs": MAX_SECONDS, "max_memory": MAX_MEMORY, "max_suspensions": MAX_CALLS}
    try:
        async with (
            asyncio.timeout(_WALL_SECONDS),
            AsyncMonty(max_processes=1, execution_clock="cpu", request_timeout=_WALL_SECONDS) as pool,
            # A sleep is outside the limit on duration, so it takes no time.
            pool.checkout(limits=limits, os_policy={"sleep": "zero"}) as session,
        ):
            return await session.feed_run(
                code,
                inputs=dict(inputs),
                external_lookup={"escape": lambda text: escape(str(text))},
                print_callback=CollectString(_PRINTED_BYTES),
            )
    except (MontyRuntimeError, MontySyntaxError) as error:
        raise Refusal(f"The code failed:\n{error.display()[-2_000:]}") from None
    except (MontyError, TimeoutError) as error:
        raise Refusal(f"The code was stopped: {str(error)[:500] or 'it took too long'}.") from None
