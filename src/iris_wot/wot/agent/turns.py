"""A model's turns on the rail."""

import copy
import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from iris_wot.documents import jsonable
from iris_wot.errors import Refusal
from iris_wot.tracing.redaction import excerpt
from iris_wot.wot.agent import frames, prompt
from iris_wot.wot.agent.model import Conversation, Reply
from iris_wot.wot.agent.rail import Rail
from iris_wot.wot.agent.settings import Mind
from iris_wot.wot.agent.tools import MAX_READ_CHARS, describe
from iris_wot.wot.agent.waiting import Waiting
from iris_wot.wot.design.flow import Move, moves

MAX_REFUSALS = 2
MAX_CALLS_IN_A_REPLY = 40
#: Its key in a visit's memory.
TURN = "turn"


@dataclass
class _Turn:
    """A reply whose calls are being run, and the desk before the latest. A visit that waited goes on from it."""

    number: int
    messages: list[dict[str, Any]]
    told: list[str]
    results: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Of the calls that have ended, by their place in the reply."""
    produced: dict[str, Any] = field(default_factory=dict)
    scratch: dict[str, Any] = field(default_factory=dict)
    actions: list[str] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    met: list[str] = field(default_factory=list)

    def mark(self, rail: Rail) -> None:
        self.produced, self.scratch = dict(rail.desk.produced), dict(rail.desk.scratch)
        self.actions, self.answered, self.met = list(rail.actions), list(rail.answered), list(rail.met)

    def restore(self, rail: Rail) -> None:
        rail.desk.produced, rail.desk.scratch = self.produced, self.scratch
        rail.actions, rail.answered, rail.met[:] = self.actions, self.answered, self.met

    def kept(self) -> dict[str, Any]:
        """As plain JSON. What the scratch holds of any other kind is lost."""
        plain = {}
        for name, value in self.scratch.items():
            with suppress(TypeError, ValueError):
                plain[name] = json.loads(json.dumps(value))
        return {**vars(self), "scratch": plain}


async def take_turns(rail: Rail, mind: Mind) -> str | None:
    """Let the model work. If it leaves its contract unmet, say how."""
    for tool in rail.outside.values():
        await tool.look_up()
    conversation = Conversation(
        gateway=rail.desk.service("model"),
        settings=rail.settings,
        mind=mind,
        system=prompt.system_prompt(rail.plan, rail.visit.agent),
        tools=describe(rail.member, rail.tools),
        spent=rail.assignment.spent,
    )
    paused = _Turn(**copy.deepcopy(rail.memory[TURN])) if TURN in rail.memory else None
    blocks: list[Any] = []
    if paused:
        conversation.messages = paused.messages
        paused.restore(rail)
    else:
        blocks.append(await prompt.opening(rail.plan, rail.visit, rail.desk, moves(rail.plan, rail.visit)))
    told = {"", *(paused.told if paused else ())}
    refusals = 0
    for number in range(paused.number if paused else 0, rail.settings.turns):
        if paused:
            turn, reply, paused = paused, Reply(paused.messages[-1]["content"], "tool_use"), None
        else:
            texts = rail.frame_texts()
            blocks += [text for text in dict.fromkeys(texts) if text not in told]
            told.update(texts)
            try:
                reply = await conversation.ask(*blocks)
            finally:
                rail.usage = conversation.usage
            turn = _Turn(number, conversation.messages, list(told))
        if reply.stop_reason == "pause_turn":
            blocks = []
            continue
        blocks, complaint = await _act(rail, reply, turn)
        if rail.move or _needs_no_choice(rail, reply):
            return None
        refusals = refusals + 1 if complaint else 0
        if complaint:
            rail.note("refused", message=complaint[:500])
        if refusals == MAX_REFUSALS:
            return f"it was refused twice, last with: {complaint}"
        if not rail.desk.owed:
            blocks.append(f"Now call handoff_agent. {prompt.ways_on(rail.plan, rail.open_moves())}")
    return f"it did not finish in model.turns, {rail.settings.turns}"


def _needs_no_choice(rail: Rail, reply: Reply) -> bool:
    if rail.desk.owed:
        return False
    found = rail.open_moves()
    if len(found) > 1 and reply.stop_reason == "end_turn" and Move() in found:
        rail.take(Move())
    return len(found) <= 1 or rail.move is not None


async def _act(rail: Rail, reply: Reply, turn: _Turn) -> tuple[list[Any], str | None]:
    """Run a reply's calls. Gives what to tell the model, and the last refusal."""
    if not reply.calls:
        cut = reply.stop_reason == "max_tokens"
        complaint = "The reply was cut off at the token limit. Be briefer." if cut else "The reply called no tool."
        return [f"{complaint} You still owe: {', '.join(rail.desk.owed) or 'a handoff'}."], complaint
    refused = None
    # Handoffs go last, so that producing and handing off in one reply works in either order.
    for place, call in sorted(enumerate(reply.calls), key=lambda item: item[1].get("name") == "handoff_agent"):
        if str(place) in turn.results:
            continue
        told = {"type": "tool_result", "tool_use_id": call.get("id")}
        turn.mark(rail)
        try:
            if place >= MAX_CALLS_IN_A_REPLY:
                raise Refusal(f"A reply may hold {MAX_CALLS_IN_A_REPLY} calls at most.")
            result = await rail.dispatch(str(call.get("name")), call.get("input"))
            told["content"] = frames.sample(jsonable(result), MAX_READ_CHARS)
        except Refusal as refusal:
            refused = excerpt(refusal, 4_000)
            hint = "" if str(call.get("name")) in rail.tools else f" Your tools: {', '.join(rail.tools)}."
            told |= {"content": refused + hint, "is_error": True}
        finally:
            if rail.wait:
                rail.memory[TURN] = turn.kept()
        if rail.wait:
            raise Waiting
        turn.results[str(place)] = told
    return [turn.results[str(place)] for place in range(len(reply.calls))], refused
