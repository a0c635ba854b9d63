"""The one way out to a model. It alone holds the key, so its limit on concurrent calls holds for a whole cluster."""

import asyncio
import json
import random
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property
from typing import Any

from iris_wot.errors import Unavailable
from iris_wot.wot.agent import providers
from iris_wot.wot.agent.settings import UNSTREAMED_TOKENS, Effort, ModelSettings

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 30
#: A server that has never answered is more likely misnamed than down, and nobody should wait minutes to learn that.
_ATTEMPTS_TO_FIND = 4
_FIXES = {
    401: " Set IRIS_MODEL_KEY to a valid key.",
    403: " Check that the key may use this model.",
    404: " Check the model's name and URL.",
}


class ModelFailure(Unavailable):
    """The model gave no usable reply, and trying again would not help or has not."""

    retried: Sequence[str] = ()
    """The passing faults that were retried on the way to it."""


class _EffortRefused(ModelFailure):
    pass


class _Passing(Exception):
    """A fault that another attempt may not meet. `wait` is what the server asked for."""

    def __init__(self, cause: str, wait: float = 0, reached: bool = True) -> None:
        super().__init__(cause)
        self.wait, self.reached = wait, reached


class ModelGateway:
    def __init__(
        self,
        settings: ModelSettings,
        key: str | None = None,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._settings, self._clock, self._sleep = settings, clock, sleep
        self._key = key or providers.key_for(settings)
        self._slots = asyncio.Semaphore(settings.concurrent_calls)
        self._refusing_effort: set[str] = set()
        self._has_answered = False

    async def create(self, request: dict[str, Any], effort: Effort | None = None) -> tuple[dict[str, Any], list[str]]:
        """The reply, and the passing faults that were retried on the way to it."""
        retried: list[str] = []
        try:
            return await self._with_effort(request, effort, retried), retried
        except ModelFailure as failure:
            failure.retried = retried
            raise

    async def _with_effort(self, request: dict[str, Any], effort: Effort | None, retried: list[str]) -> dict[str, Any]:
        if effort in (None, "none") or (effort == "auto" and request["model"] in self._refusing_effort):
            return await self._persist(request, retried)
        try:
            level = "medium" if effort == "auto" else effort
            return await self._persist({**request, "output_config": {"effort": level}}, retried)
        except _EffortRefused as refusal:
            if effort != "auto":
                raise ModelFailure(f"{refusal} Set its `effort` to another, or to none.") from None
        # Only the server knows: an id can be an ARN, or a gateway's own name.
        self._refusing_effort.add(request["model"])
        return await self._persist(request, retried)

    async def _persist(self, request: dict[str, Any], retried: list[str]) -> dict[str, Any]:
        streamed = request["max_tokens"] > UNSTREAMED_TOKENS
        seconds = self._settings.seconds_for(streamed)
        silence = self._settings.silence_seconds or seconds / 2
        client = self._client
        deadline, step, tried = None, _FIRST_WAIT, 0
        while True:
            try:
                # The slot is free during a wait, so that in an outage calls do not spend their deadlines one by one.
                async with self._slots:
                    deadline = deadline or self._clock() + seconds
                    async with asyncio.timeout(deadline - self._clock()):
                        message = await _attempt(client, {**request, "timeout": silence}, streamed)
                self._has_answered = True
                return message
            except TimeoutError:
                fault = _Passing(f"no reply within model.call_seconds, {seconds:g} s")
            except _Passing as passing:
                fault = passing
            tried += 1
            self._has_answered |= fault.reached
            attempts = self._settings.attempts or (None if self._has_answered else _ATTEMPTS_TO_FIND)
            wait, step = max(fault.wait, step * random.uniform(0.5, 1)), min(2 * step, _LONGEST_WAIT)
            if (attempts and tried >= attempts) or self._clock() + wait >= (deadline or 0):
                raise ModelFailure(f"The model did not answer in {tried} attempt(s): {fault}.")
            retried.append(str(fault))
            await self._sleep(wait)

    @cached_property
    def _client(self) -> Any:
        if fault := providers.fault(self._settings, self._key):
            raise ModelFailure(fault)
        return providers.client_for(self._settings, self._key)


async def _attempt(client: Any, request: dict[str, Any], streamed: bool) -> dict[str, Any]:
    import anthropic

    try:
        if streamed:
            return _message(await _stream(client, request))
        return _message((await client.messages.with_raw_response.create(**request)).http_response.content)
    except anthropic.APIStatusError as error:
        raise _status_fault(error) from None
    except anthropic.APITimeoutError:
        limit = f"model.silence_seconds, {request['timeout']:g} s (by default half of model.call_seconds)"
        raise _Passing(f"nothing came within {limit}") from None
    except anthropic.APIConnectionError as error:
        raise _Passing(f"cannot reach {client.base_url.host} ({error.__cause__!r})", reached=False) from None
    except (ModelFailure, _Passing):
        raise
    except Exception as error:
        # A cloud's own library, when it is missing or finds no credentials, or a stream that makes no sense.
        raise ModelFailure(f"The call could not be made: {error!r:.300}. `iris doctor` checks the settings.") from None


async def _stream(client: Any, request: dict[str, Any]) -> bytes | str:
    async with client.messages.stream(**request) as stream:
        if stream.response.headers.get("content-type", "").startswith("application/json"):
            return bytes(await stream.response.aread())  # a server that does not stream
        if "message_stop" not in {event.type async for event in stream}:
            raise _Passing("the reply broke off")
        return json.dumps(stream.current_message_snapshot.to_dict(warnings=False))


def _status_fault(error: Any) -> Exception:
    status, body = error.status_code, error.body
    inner = body.get("error", body) if isinstance(body, dict) else None
    detail = str(inner.get("message") if isinstance(inner, dict) else body)[:300].rstrip(".")
    if status == 200:  # an error in the middle of a stream
        if not (isinstance(inner, dict) and inner.get("type") in ("invalid_request_error", "validationException")):
            return _Passing(f"the reply broke off: {detail}")
        status = 400
    if status in (408, 409, 429) or status >= 500:
        asked = error.response.headers.get("retry-after", "")
        return _Passing(f"HTTP {status}: {detail}", float(asked) if asked.replace(".", "", 1).isdecimal() else 0)
    kind = _EffortRefused if status in (400, 422) and re.search("effort|output_config", str(body)) else ModelFailure
    return kind(f"The model's server refused the call with HTTP {status}: {detail}.{_FIXES.get(status, '')}")


def _message(body: bytes | str) -> dict[str, Any]:
    try:
        # Half a surrogate pair is valid JSON, but could be neither stored nor sent back.
        message = json.loads(json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace"))
        if all(isinstance(block["type"], str) for block in message["content"]):
            return dict(message)
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise ModelFailure("The model's server sent something that is no Messages API reply. Check model.url.")
