"""From a brief to a design: a model proposes, conformance answers, and the contracts are the last resort."""

import json
from dataclasses import dataclass, field
from typing import Any

from iris_wot.assets import ASSETS
from iris_wot.documents import digest
from iris_wot.errors import Invalid
from iris_wot.tracing.spans import span
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.model import Conversation, Reply
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.architect.brief import Web
from iris_wot.wot.architect.derive import derive
from iris_wot.wot.architect.fidelity import judge
from iris_wot.wot.design.conformance import CHECKS_VERSION
from iris_wot.wot.design.design import Design, Fault
from iris_wot.wot.design.xml import SCHEMA, write_design

ARCHITECT = "architect"
ATTEMPTS = 4

_CONTRACT = {"name", "description", "consumes", "reads", "reviews", "splits", "consults", "when", "deterministic"}
_SUBMIT = {
    "name": "submit_design",
    "description": "Submit the whole design. The result lists its faults, if it has any.",
    "input_schema": {"type": "object", "properties": {"xml": {"type": "string"}}, "required": ["xml"]},
}


@dataclass(frozen=True)
class Draft:
    design: Design
    author: str
    """A model's id, `derived` or `pinned`."""
    usage: Usage = field(default_factory=Usage)
    lasting: bool = True
    """False when the model could not be asked, so that an outage is not cached."""


def cache_key(web: Web, settings: ModelSettings) -> str:
    return digest([web.digest, settings.mind(ARCHITECT).model, CHECKS_VERSION])


async def draft(web: Web, settings: ModelSettings, gateway: Any) -> Draft:
    mind = settings.mind(ARCHITECT)
    if web.pinned:
        return Draft(_accepted(web.pinned, web, "design.xml has faults"), "pinned")
    if not mind.model:
        return Draft(_derived(web), "derived")
    guide = (ASSETS / "architect" / "prompt.md").read_text("utf-8")
    system = f"You are the agent `{ARCHITECT}`. {guide}\n<schema>\n{SCHEMA.read_text('utf-8')}</schema>"
    conversation = Conversation(gateway, settings, mind, system, [_SUBMIT])
    blocks: list[Any] = [_request(web)]
    for attempt in range(1, ATTEMPTS + 1):
        try:
            reply = await conversation.ask(*blocks)
        except ModelFailure:
            return Draft(_derived(web), "derived", conversation.usage, lasting=False)
        with span("conformance", {"iris.attempt": attempt}) as current:
            design, faults = judge(_xml_in(reply).encode(errors="replace"), web)
            current.set({"iris.output": faults})
            if design and not faults:
                # Budgets are the operator's to set.
                edges = tuple(edge.model_copy(update={"budget": None}) for edge in design.edges)
                return Draft(design.model_copy(update={"edges": edges}), mind.model, conversation.usage)
            current.fail(f"{len(faults)} fault(s)")
        told = f"The design has faults. Mend them all and submit it whole.\n{list_faults(faults)}"
        results = [{"type": "tool_result", "tool_use_id": c.get("id"), "content": told} for c in reply.calls]
        blocks = [{**result, "is_error": True} for result in results] or [told]
    return Draft(_derived(web), "derived", conversation.usage)


def list_faults(faults: list[Fault]) -> str:
    return "\n".join(f"- {fault.code} at {fault.where}: {fault.message}" for fault in faults)


def _derived(web: Web) -> Design:
    return _accepted(write_design(derive(web)).encode(), web, "The members' contracts do not make a sound design")


def _accepted(xml: bytes, web: Web, heading: str) -> Design:
    design, faults = judge(xml, web)
    if faults or design is None:
        raise Invalid(f"{heading}:\n{list_faults(faults)}")
    return design


def _request(web: Web) -> str:
    contracts = [
        member.model_dump(mode="json", include=_CONTRACT, exclude_defaults=True, by_alias=True)
        | {"produces": list(member.produces)}
        for member in web.members.values()
    ]
    brief = web.brief.model_dump(mode="json", include={"name", "mission", "goal", "guidance"})
    return f"Brief:\n{json.dumps(brief, indent=1)}\n\nMembers:\n{json.dumps(contracts, indent=1)}"


def _xml_in(reply: Reply) -> str:
    """From the tool call or, since a design speaks for itself, from the prose."""
    for call in reply.calls:
        if isinstance(call.get("input"), dict) and isinstance(xml := call["input"].get("xml"), str):
            return xml
    start, end = reply.text.find("<loop"), reply.text.rfind("</loop>")
    return reply.text[start : end + len("</loop>")] if 0 <= start < end else reply.text
