"""The one configuration file, `iris.yaml` in the home. Flags outrank `IRIS_*` variables, which outrank the file."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, SettingsConfigDict, SettingsError

from iris_wot.documents import Record, explain, read_yaml
from iris_wot.errors import Invalid
from iris_wot.hive.clickhouse_url import client_options
from iris_wot.hive.server_settings import ServerSettings
from iris_wot.hive.webhook_settings import WebhookSettings
from iris_wot.home import Home
from iris_wot.tracing.settings import TraceSettings
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.design.plan import Budgets
from iris_wot.wot.runtime.settings import RuntimeSettings


class Templates(Record):
    """The bank's own, for exports. A relative path starts at the home."""

    word: Path | None = None
    powerpoint: Path | None = None

    def path(self, form: str, home: Home) -> Path | None:
        given = {"docx": self.word, "pptx": self.powerpoint}.get(form)
        return given and home.root / given.expanduser()


class Retention(Record):
    unpublished_days: float | None = Field(default=None, gt=0)
    """A run that was never published is removed this long after it last changed."""


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="IRIS_", env_nested_delimiter="__", extra="forbid", frozen=True)

    format: Literal[1] = 1
    slots: int = Field(default=64, ge=1)
    """Runs at work at once. The others wait in the queue."""
    queue: int = Field(default=10_000, ge=1)
    workers: int = Field(default=4, ge=1)
    """Processes for checks, exports and other heavy requests. A user has one at a time."""
    budgets: Budgets = Budgets()
    charts: Literal["house", "generated"] = "house"
    templates: Templates = Templates()
    model: ModelSettings = ModelSettings()
    runtime: RuntimeSettings = RuntimeSettings()
    server: ServerSettings = ServerSettings()
    traces: TraceSettings = TraceSettings()
    retention: Retention = Retention()
    webhook: WebhookSettings | None = None
    logs: Literal["text", "json"] = "text"
    shutdown_seconds: float = Field(default=20, ge=0)
    """How long a server that is told to stop lets running runs go on. What is left resumes at the next start."""
    ray_address: str | None = None
    ledger_url: SecretStr | None = None
    clickhouse_url: SecretStr | None = None

    @field_validator("model", mode="before")
    @classmethod
    def _bare_name(cls, value: Any) -> Any:
        return {"model": value} if isinstance(value, str | None) else value

    @field_validator("clickhouse_url")
    @classmethod
    def _usable_url(cls, value: SecretStr | None) -> SecretStr | None:
        if value:
            client_options(value.get_secret_value())
        return value

    def ledger(self, home: Home) -> str:
        if self.ledger_url:
            return self.ledger_url.get_secret_value()
        from iris_wot.wot.runtime.ledger.database import sqlite_url

        return sqlite_url(home.ledger)

    def clickhouse(self) -> str | None:
        return self.clickhouse_url.get_secret_value() if self.clickhouse_url else None


def load_config(home: Home, model: str | None = None, model_url: str | None = None) -> Config:
    written = (read_yaml(home.config) if home.config.exists() else None) or {}
    if not isinstance(written, dict):
        raise Invalid(f"{home.config} must hold `key: value` lines.")
    written = {str(key): Config._bare_name(value) if key == "model" else value for key, value in written.items()}
    flags = {key: value for key, value in {"model": model, "url": model_url}.items() if value}

    class Layered(Config):
        @classmethod
        def settings_customise_sources(cls, settings_cls: Any, *_: Any, **sources: Any) -> Any:
            return sources["init_settings"], sources["env_settings"], InitSettingsSource(settings_cls, written)

    try:
        config = Layered(**({"model": flags} if flags else {}))  # type: ignore[arg-type]
    except ValidationError as error:
        raise Invalid(f"The configuration ({home.config}, IRIS_* or flags) is not valid:\n{explain(error)}") from None
    except SettingsError as error:
        raise Invalid(f"An IRIS_* variable is not valid: {error}. Name one setting, as in IRIS_MODEL__MODEL.") from None
    if config.model.url and not config.model.models:
        raise Invalid("A model's URL is given, but no model. Add --model ID.")
    return config
