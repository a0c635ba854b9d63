"""The environment's variables that hold secrets. They are taken out of it, so that no child process inherits them."""

import os

SECRET_PREFIX = "IRIS_SECRET_"

_WHOLE = ("IRIS_MODEL", "IRIS_SERVER", "IRIS_TRACES", "IRIS_TOKEN", "AWS_BEARER_TOKEN_BEDROCK")
_STARTS = (
    SECRET_PREFIX,
    "IRIS_MODEL_KEY",
    "IRIS_MODEL__HEADERS",
    "IRIS_MODEL__URL",
    "IRIS_LEDGER_URL",
    "IRIS_CLICKHOUSE_URL",
    "IRIS_WEBHOOK",
    "IRIS_SERVER__OIDC",
    "IRIS_TRACES__OTLP",
    "ANTHROPIC_API_KEY",
)

_withheld: dict[str, str] = {}


def withhold() -> None:
    """Call it once the configuration is read. Settings' names are read in any case, so they are matched in any."""
    for name in list(os.environ):
        if name.upper() in _WHOLE or name.upper().startswith(_STARTS):
            _withheld[name] = os.environ.pop(name)


def variables() -> dict[str, str]:
    """The environment, with what was withheld."""
    return {**_withheld, **os.environ}
