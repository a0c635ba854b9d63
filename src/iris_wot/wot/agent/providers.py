"""The SDK's client for each provider, set up by IRIS's settings alone."""

import os
from importlib.util import find_spec
from typing import Any

from iris_wot import environment
from iris_wot.wot.agent.settings import ModelSettings

_ANTHROPIC_URL = "https://api.anthropic.com"
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK"


def fault(settings: ModelSettings, key: str | None) -> str | None:
    """Why no call can work with these settings. Nothing is contacted."""
    if settings.provider == "anthropic" and not key:
        return "A model is configured, but no key. Set IRIS_MODEL_KEY, or name no model."
    if settings.provider == "bedrock" and (bare := sorted(m for m in settings.models if m.startswith("claude"))):
        # Each prefix lets data leave the region for some others, so the choice is the operator's.
        return (
            f"Bedrock has no model {bare[0]}. Name the id or ARN that your account lists for {settings.region}. Its "
            f"prefix says where data may go: eu.anthropic.{bare[0]} or us.anthropic.{bare[0]} to the regions of "
            f"that geography, and global.anthropic.{bare[0]} to any."
        )
    return None


def missing_extra(settings: ModelSettings) -> str | None:
    module = {"bedrock": "boto3", "vertex": "google.auth"}.get(settings.provider)
    if module and not (find_spec(module.partition(".")[0]) and find_spec(module)):
        return f"The provider {settings.provider} needs its extra: pip install 'iris-wot[{settings.provider}]'."
    return None


def client_for(settings: ModelSettings, key: str | None) -> Any:
    import anthropic

    options: dict[str, Any] = {
        "base_url": str(settings.url) if settings.url else None,
        "max_retries": 0,
        "default_headers": settings.headers,
        "open_telemetry": False,
        "http_client": anthropic.DefaultAsyncHttpxClient(
            trust_env=not settings.url or settings.url.host not in _LOOPBACK, follow_redirects=False
        ),
    }
    # The SDK would take a URL, headers and keys from these unasked. Only the configuration says where data goes.
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(("ANTHROPIC_", _BEDROCK_KEY))}
    try:
        if settings.provider == "bedrock":
            return anthropic.AsyncAnthropicBedrock(aws_region=settings.region, api_key=key, **options)
        if settings.provider == "vertex":
            where: dict[str, Any] = {"region": settings.region, "project_id": settings.project}
            return anthropic.AsyncAnthropicVertex(**where, access_token=key, **options)
        options["base_url"] = options["base_url"] or _ANTHROPIC_URL
        return anthropic.AsyncAnthropic(api_key=key, **options)
    finally:
        os.environ.update(hidden)


def key_for(settings: ModelSettings) -> str | None:
    """An empty variable is no key. The cloud clients would send it, and not use their cloud's own credentials."""

    def read(name: str) -> str | None:
        return environment.variables().get(name, "").strip() or None

    if key := read("IRIS_MODEL_KEY"):
        return key
    if settings.provider == "anthropic":
        # Anthropic's key is never sent to another server.
        return "none" if settings.url else read("ANTHROPIC_API_KEY")
    return read(_BEDROCK_KEY) if settings.provider == "bedrock" else None
