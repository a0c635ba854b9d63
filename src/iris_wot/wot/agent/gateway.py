"""The one way out to a model. It alone holds the key, so its limit on concurrent calls holds for a whole cluster."""

import asyncio
import json
import os
import random
import time
from functools import cached_property
from typing import Any

from iris_wot.errors import Unavailable
from iris_wot.wot.agent.settings import ModelSettings

_ANTHROPIC_URL = "https://api.anthropic.com"
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_FIXES = {
    401: " Set IRIS_MODEL_KEY to a valid key.",
    403: " Check that the key may use this model.",
    404: " Check the model's name and URL.",
}


class ModelFailure(Unavailable):
    """The model gave no usable reply, and trying again would not help or has not."""


class ModelGateway:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.concurrent_calls)

    async def create(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """The reply, and the passing faults that were retried on the way to it."""
        import anthropic

        faults: list[str] = []
        client = self._client
        async with self._slots:
            deadline = time.monotonic() + self._settings.call_seconds
            while True:
                wait = 0.5 * 2 ** len(faults) * random.uniform(0.5, 1)
                try:
                    async with asyncio.timeout(deadline - time.monotonic()):
                        return _message(await client.messages.with_raw_response.create(**request)), faults
                except anthropic.APIStatusError as error:
                    faults.append(f"HTTP {error.status_code}: {_detail(error.body)}")
                    if error.status_code not in (408, 409, 429) and error.status_code < 500:
                        fix = _FIXES.get(error.status_code, "")
                        raise ModelFailure(f"The model's server refused the call with {faults[-1]}.{fix}") from None
                    asked = error.response.headers.get("retry-after", "")
                    wait = float(asked) if asked.replace(".", "", 1).isdecimal() else wait
                except (anthropic.APITimeoutError, TimeoutError):
                    faults.append(f"no reply within model.call_seconds, {self._settings.call_seconds:g} s")
                except anthropic.APIConnectionError as error:
                    faults.append(f"cannot reach {client.base_url.host} ({error.__cause__!r})")
                if len(faults) >= self._settings.attempts or time.monotonic() + wait >= deadline:
                    raise ModelFailure(f"The model did not answer in {len(faults)} attempt(s): {faults[-1]}.")
                await asyncio.sleep(wait)

    @cached_property
    def _client(self) -> Any:
        import anthropic

        settings = self._settings
        url = str(settings.url) if settings.url else None
        key = os.environ.get("IRIS_MODEL_KEY")
        options: dict[str, Any] = {
            "max_retries": 0,
            "timeout": settings.call_seconds,
            "default_headers": settings.headers,
            "open_telemetry": False,
            "http_client": anthropic.DefaultAsyncHttpxClient(
                trust_env=not settings.url or settings.url.host not in _LOOPBACK, follow_redirects=False
            ),
        }
        # The SDK would take a URL and headers from these unasked. Only the configuration says where data goes.
        hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("ANTHROPIC_")}
        try:
            if settings.provider == "bedrock":
                return anthropic.AsyncAnthropicBedrock(aws_region=settings.region, api_key=key, base_url=url, **options)
            if settings.provider == "vertex":
                where: dict[str, Any] = {"region": settings.region, "project_id": settings.project}
                return anthropic.AsyncAnthropicVertex(**where, access_token=key, base_url=url, **options)
            # Anthropic's key is never sent to another server.
            key = key or ("none" if url else hidden.get("ANTHROPIC_API_KEY"))
            if not key:
                raise ModelFailure("A model is configured, but no key. Set IRIS_MODEL_KEY, or name no model.")
            return anthropic.AsyncAnthropic(api_key=key, base_url=url or _ANTHROPIC_URL, **options)
        finally:
            os.environ.update(hidden)


def _message(response: Any) -> dict[str, Any]:
    try:
        # Half a surrogate pair is valid JSON, but could be neither stored nor sent back.
        message = json.loads(json.dumps(response.http_response.json(), ensure_ascii=False).encode(errors="replace"))
        if all(isinstance(block["type"], str) for block in message["content"]):
            return dict(message)
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise ModelFailure("The model's server sent something that is no Messages API reply. Check model.url.")


def _detail(body: object) -> str:
    error = body.get("error") if isinstance(body, dict) else None
    return str(error.get("message") if isinstance(error, dict) else body)[:300].rstrip(".")
