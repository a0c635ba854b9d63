"""Which mind each member has, and what it may spend."""

from decimal import Decimal
from functools import cache
from typing import Literal, Self

from pydantic import Field, HttpUrl, model_validator

from iris_wot.documents import Record
from iris_wot.wot.agent.desk import RULES

#: `auto` is `medium` for a model that takes an effort, and `none` for one that refuses it. `none` sends none.
Effort = Literal["auto", "none", "low", "medium", "high", "xhigh", "max"]

#: What `claude` stands for wherever a model is named.
CLAUDE = "claude-sonnet-5-6"
#: A call that allows a longer reply is streamed.
UNSTREAMED_TOKENS = 16_000
# Thinking counts toward a reply's limit.
_TOKENS_FOR_EFFORT = {"high": 32_000, "xhigh": 64_000, "max": 64_000}


class Price(Record):
    """For a million tokens, in the operator's currency."""

    input: Decimal = Field(ge=0)
    output: Decimal = Field(ge=0)
    cache_read: Decimal = Field(ge=0)
    cache_write: Decimal = Field(ge=0)


class Mind(Record):
    model: str | None = Field(default=None, min_length=1)
    effort: Effort | None = None
    max_tokens: int | None = Field(default=None, ge=1)


class ModelSettings(Record):
    model: str | None = Field(default=None, min_length=1)
    """With none named, rules run everything and nothing leaves the machine."""
    effort: Effort | None = "auto"
    max_tokens: int | None = Field(default=None, ge=1)
    """By default, as many as the effort needs."""
    members: dict[str, Mind] = Field(default_factory=dict)
    """Overrides for a member, or for `architect`. The model `rules` keeps one from any model."""
    provider: Literal["anthropic", "bedrock", "vertex"] = "anthropic"
    url: HttpUrl | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    region: str | None = None
    project: str | None = None
    concurrent_calls: int = Field(default=16, ge=1)
    attempts: int | None = Field(default=None, ge=1)
    """By default, as many as fit in `call_seconds`."""
    call_seconds: float | None = Field(default=None, gt=0)
    """For one call, its retries and the waits between them included."""
    silence_seconds: float | None = Field(default=None, gt=0)
    """How long the server may send nothing before the call is tried again. By default, half of `call_seconds`."""
    fall_back_to_rules: bool = False
    turns: int = Field(default=12, ge=1)
    prices: dict[str, Price] = Field(default_factory=dict)
    run_cost: Decimal | None = Field(default=None, gt=0)
    run_tokens: int = Field(default=2_000_000, ge=1)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.run_cost is not None and (unpriced := sorted(self.models - self.prices.keys())):
            raise ValueError(f"`run_cost` needs `prices` for {', '.join(unpriced)}")
        if self.provider != "anthropic" and not self.region:
            raise ValueError(f"{self.provider} needs a `region`")
        if self.provider == "vertex" and not self.project:
            raise ValueError("vertex needs a `project`")
        return self

    @property
    def models(self) -> set[str]:
        return {model for name in ("", *self.members) if (model := self.mind(name).model)}

    def mind(self, member: str) -> Mind:
        own = self.members.get(member) or _mind(None, None, None)
        model = own.model or self.model
        effort = own.effort or self.effort or "none"
        tokens = own.max_tokens or self.max_tokens or _TOKENS_FOR_EFFORT.get(effort, UNSTREAMED_TOKENS)
        return _mind({RULES: None, "claude": CLAUDE}.get(model or RULES, model), effort, tokens)

    def seconds_for(self, streamed: bool) -> float:
        """The defaults end within a visit's own limit, so that the rules can still stand in."""
        return self.call_seconds or (800 if streamed else 300)


@cache
def _mind(model: str | None, effort: Effort | None, max_tokens: int | None) -> Mind:
    """Every visit asks for one."""
    return Mind(model=model, effort=effort, max_tokens=max_tokens)
