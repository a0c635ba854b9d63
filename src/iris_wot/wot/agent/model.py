"""One model's side of a conversation: the request, its span and its cost."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from iris_wot.tracing.conventions import PROVIDER_NAMES
from iris_wot.tracing.redaction import redact
from iris_wot.tracing.spans import span
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.settings import Mind, ModelSettings
from iris_wot.wot.agent.usage import Usage

_CACHED = {"cache_control": {"type": "ephemeral"}}
_DEAD_ENDS = {
    "refusal": "The model refused to answer.",
    "model_context_window_exceeded": "The prompt does not fit the model's context window.",
}


@dataclass(frozen=True)
class Reply:
    content: list[dict[str, Any]]
    stop_reason: str

    @property
    def text(self) -> str:
        return "".join(str(block.get("text", "")) for block in self.content if block["type"] == "text")

    @property
    def calls(self) -> list[dict[str, Any]]:
        """A reply that was cut short may hold half a call, so only `tool_use` counts."""
        return [block for block in self.content if block["type"] == "tool_use" and self.stop_reason == "tool_use"]

    @property
    def answer(self) -> dict[str, Any]:
        """The input of its first call. Empty where it has none."""
        return next((call["input"] for call in self.calls if isinstance(call.get("input"), dict)), {})


@dataclass
class Conversation:
    """Append-only, since a thinking block is bound to all that came before it."""

    gateway: Any
    settings: ModelSettings
    mind: Mind
    system: str
    tools: Sequence[dict[str, Any]] = ()
    spent: Usage = field(default_factory=Usage)
    """By the run, before this conversation."""
    usage: Usage = field(default_factory=Usage)
    messages: list[dict[str, Any]] = field(default_factory=list)

    async def ask(self, *blocks: str | dict[str, Any]) -> Reply:
        """Add a user's turn and get the reply. With no blocks, a paused turn goes on."""
        if reached := (self.spent + self.usage).cap_reached(self.settings):
            raise ModelFailure(f"No further model call is allowed: {reached}.")
        if blocks:
            content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
            self.messages.append({"role": "user", "content": redact(content)})
        reply = await self._call()
        if reply.stop_reason in _DEAD_ENDS:
            raise ModelFailure(_DEAD_ENDS[reply.stop_reason])
        # A call with no result would spoil every later request, and so would an empty turn.
        unanswerable = not reply.calls and any(block["type"] == "tool_use" for block in reply.content)
        if not unanswerable and (reply.calls or reply.text.strip() or reply.stop_reason == "pause_turn"):
            kept = [block for block in reply.content if block["type"] != "text" or str(block.get("text", "")).strip()]
            self.messages.append({"role": "assistant", "content": kept})
        return reply

    async def _call(self) -> Reply:
        model = self.mind.model
        assert model is not None
        request = {
            "model": model,
            "max_tokens": self.mind.max_tokens,
            "system": [{"type": "text", "text": redact(self.system), **_CACHED}],
            "messages": self._with_cache_mark(),
            **({"tools": redact(list(self.tools))} if self.tools else {}),
        }
        asked = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": PROVIDER_NAMES[self.settings.provider],
            "gen_ai.request.model": model,
            "gen_ai.request.max_tokens": self.mind.max_tokens,
            "gen_ai.system_instructions": self.system,
            "gen_ai.input.messages": self.messages,
        }
        with span(f"chat {model}", asked, client=True) as current:
            try:
                message, retried = await self.gateway.create(request, self.mind.effort)
            except BaseException as error:
                # Each span of a call is a call in the run's usage, however it ended.
                self.usage += Usage(calls=1, unanswered=1)
                current.set(_retries(error.retried if isinstance(error, ModelFailure) else ()))
                raise
            usage = Usage.of(message.get("usage") or {}, self.settings.prices.get(model))
            self.usage += usage
            reply = Reply(message["content"], str(message.get("stop_reason")))
            current.set(
                {
                    "gen_ai.response.id": message.get("id"),
                    "gen_ai.response.model": message.get("model"),
                    "gen_ai.response.finish_reasons": [reply.stop_reason],
                    "gen_ai.output.messages": [{"role": "assistant", **asdict(reply)}],
                    "gen_ai.usage.input_tokens": usage.input_tokens,
                    "gen_ai.usage.cache_read.input_tokens": usage.cache_read_tokens,
                    "gen_ai.usage.cache_creation.input_tokens": usage.cache_write_tokens,
                    "gen_ai.usage.output_tokens": usage.output_tokens,
                    "iris.cost": None if usage.cost is None else f"{usage.cost:f}",
                    **_retries(retried),
                }
            )
        return reply

    def _with_cache_mark(self) -> list[dict[str, Any]]:
        """Most conversations have one turn, whose data nobody reads again; so only longer ones are marked."""
        *earlier, last = self.messages
        if not earlier or last["role"] != "user":
            return list(self.messages)
        return [*earlier, {**last, "content": [*last["content"][:-1], {**last["content"][-1], **_CACHED}]}]


def _retries(faults: Sequence[str]) -> dict[str, Any]:
    return {"iris.retries": len(faults), "iris.retry_errors": faults} if faults else {}


def for_one_answer(
    gateway: Any, settings: ModelSettings, agent: str, system: str, schema: dict[str, Any], spent: Usage, tool: str
) -> Conversation:
    """Its first reply's `answer` is what the model gave `tool`."""
    tools = [{"name": tool, "description": "Submit your answer.", "input_schema": schema}]
    system = f"You are the agent `{agent}`. {system}\nAnswer by calling {tool}, once."
    return Conversation(gateway, settings, settings.mind(agent), system, tools, spent)
