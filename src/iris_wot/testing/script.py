"""A model that gives each agent the replies that a test wrote for it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from pydantic_core import to_jsonable_python

from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.settings import Effort, Mind, ModelSettings

#: The blocks of one reply. Two are joined with `+`.
Reply = list[dict[str, Any]]
#: For each member, its replies in order. One may be a function of the Messages API request.
Script = Mapping[str, Sequence[Reply | Callable[[dict[str, Any]], Reply]]]

_PREFIX = "scripted-"


def calls(tool: str, /, **arguments: Any) -> Reply:
    return [{"type": "tool_use", "name": tool, "input": to_jsonable_python(arguments)}]


def produces(**fields: Any) -> Reply:
    return [block for name, value in fields.items() for block in calls("produce", field=name, result=value)]


def says(text: str) -> Reply:
    return [{"type": "text", "text": text}]


class ScriptedModel:
    def __init__(self, script: Script) -> None:
        self._script, self._ids = script, count(1)
        self.requests: dict[str, list[dict[str, Any]]] = {member: [] for member in script}

    @property
    def settings(self) -> ModelSettings:
        """A member with no script follows its rules. A script that runs out fails its run, and no rules hide that."""
        members = {member: Mind(model=_PREFIX + member) for member in self._script}
        return ModelSettings(members=members, fall_back_to_rules=False)

    async def create(self, request: dict[str, Any], _: Effort | None = None) -> tuple[dict[str, Any], list[str]]:
        member = request["model"].removeprefix(_PREFIX)
        asked, replies = self.requests[member], self._script[member]
        asked.append(copy.deepcopy(request))
        if len(asked) > len(replies):
            raise ModelFailure(f"The script has {len(replies)} replies for {member}, and it was asked for another.")
        reply = replies[len(asked) - 1]
        content = [
            {"id": f"call_{next(self._ids)}", **block} if block["type"] == "tool_use" else block
            for block in copy.deepcopy(reply(request) if callable(reply) else reply)
        ]
        acts = any(block["type"] == "tool_use" for block in content)
        return {"content": content, "stop_reason": "tool_use" if acts else "end_turn", "model": request["model"]}, []
