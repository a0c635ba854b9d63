"""The design's XML, read and written. Reading what was written gives the same design."""

import functools
from collections.abc import Iterable, Iterator

from lxml import etree

from iris_wot.assets import ASSETS
from iris_wot.documents import MAX_FILE_BYTES
from iris_wot.wot.design.design import Agent, Condition, Design, Edge, Fault, Frame, Slot, spell_pattern

SCHEMA = ASSETS / "architect" / "design.xsd"

_AGENT_NOTES = ("system_prompt", "tools", "tools_doc", "skills", "args")
_Element = etree._Element


def read_design(xml: bytes) -> tuple[Design | None, list[Fault]]:
    """The design, as far as it can be read, and what is wrong with its form."""
    if len(xml) > MAX_FILE_BYTES:
        return None, [_fault("too-large", None, f"A design is at most {MAX_FILE_BYTES:,} bytes. Shorten it.")]
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        return None, [_fault("malformed", error.lineno, f"This is not well-formed XML: {error.msg}. Mend it there.")]
    if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        return None, [_fault("doctype", 1, "A design has no DOCTYPE and no entities. Remove the declaration.")]
    schema = etree.XMLSchema(_schema())
    schema.validate(root)
    faults = [
        _fault("schema", entry.line, f"{entry.message} Follow design.xsd.")
        for entry in list(schema.error_log)[:50]  # type: ignore[call-overload]
    ]
    return (_design(root) if root.tag == "loop" else None), faults


def write_design(design: Design) -> str:
    root = _add(None, "loop", name=design.name, type="wot", description=design.description)
    _add_text(root, "will", design.will)
    _add_list(root, "todo", "item", design.todo)
    if design.coordinator is not None:
        _add(root, "coordinator", strategy=design.coordinator)
    agents = _add(root, "agents")
    for agent in design.agents:
        node = _add(
            agents,
            "agent",
            name=agent.name,
            role=agent.role,
            strategy=agent.strategy,
            deterministic=agent.deterministic,
        )
        for note in _AGENT_NOTES:
            _add_text(node, note, getattr(agent, note))
        if agent.frames:
            frames = _add(node, "frames")
            for frame in agent.frames:
                _add(frames, "frame", name=frame.name, when_bag=frame.when_bag)
    topology = _add(root, "topology")
    for edge in design.edges:
        ends = {"from": edge.source, "to": edge.target}
        node = _add(topology, "edge", **ends, pattern=edge.pattern, feedback=edge.feedback, budget=edge.budget)
        node.text = edge.carries or None
    _add_text(root, "meta_context", design.meta_context)
    _add_list(root, "goal", "key", design.goal, kind="bag")
    etree.indent(root)
    # Frames are mixed content, which indenting would change, so they are filled in afterwards.
    written = (frame for agent in design.agents for frame in agent.frames)
    for node, frame in zip(list(root.iter("frame")), written, strict=True):
        _fill(node, frame.body)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"


@functools.cache
def _schema() -> etree._ElementTree:
    return etree.parse(str(SCHEMA))


def _fault(code: str, line: int | None, message: str) -> Fault:
    return Fault(code=code, where=f"line {line}" if line else "file", message=message)


def _design(root: _Element) -> Design:
    coordinator = root.find("coordinator")
    return Design(
        name=root.get("name", ""),
        description=root.get("description"),
        will=_text(root.find("will")),
        todo=tuple(_text(item) or "" for item in root.findall("todo/item")),
        coordinator=None if coordinator is None else coordinator.get("strategy", "").strip().lower(),
        agents=tuple(_agent(node) for node in root.findall("agents/agent")),
        edges=tuple(_edge(node) for node in root.findall("topology/edge")),
        meta_context=_text(root.find("meta_context")),
        goal=tuple(_text(key) or "" for key in root.findall("goal/key")),
    )


def _agent(node: _Element) -> Agent:
    return Agent(
        name=node.get("name", "").strip(),
        role=node.get("role"),
        strategy=node.get("strategy"),
        deterministic=_flag(node.get("deterministic")),
        frames=tuple(
            Frame(name=frame.get("name"), when_bag=frame.get("when_bag"), body=tuple(_body(frame)))
            for frame in node.findall("frames/frame")
        ),
        **{note: _text(node.find(note)) for note in _AGENT_NOTES},
    )


def _edge(node: _Element) -> Edge:
    budget = node.get("budget", "").strip()
    return Edge(
        source=node.get("from", "").strip(),
        target=node.get("to", "").strip(),
        pattern=spell_pattern(node.get("pattern", "")),
        feedback=_flag(node.get("feedback")),
        budget=int(budget) if budget.isdecimal() and len(budget) < 6 else None,
        carries=_text(node) or "",
    )


def _body(node: _Element) -> Iterator[str | Slot | Condition]:
    if node.text and node.text.strip():
        yield node.text.strip()
    for child in node:
        if child.tag == "condition":
            parts = tuple(part for part in _body(child) if not isinstance(part, Condition))
            yield Condition(domain=child.get("domain", ""), name=child.get("name", ""), body=parts)
        else:
            yield Slot(domain=child.get("domain", ""), name=child.get("name"), params=child.get("params"))
        if child.tail and child.tail.strip():
            yield child.tail.strip()


def _text(node: _Element | None) -> str | None:
    return None if node is None else (node.text or "").strip()


def _flag(written: str | None) -> bool | None:
    return None if written is None else written.strip().lower() in ("true", "1")


def _add(parent: _Element | None, tag: str, **attributes: str | int | None) -> _Element:
    node = etree.Element(tag) if parent is None else etree.SubElement(parent, tag)
    for name, value in attributes.items():
        if value is not None:
            node.set(name, value if isinstance(value, str) else str(value).lower())
    return node


def _add_text(parent: _Element, tag: str, text: str | None) -> None:
    if text is not None:
        _add(parent, tag).text = text


def _add_list(parent: _Element, tag: str, item: str, texts: tuple[str, ...], **attributes: str) -> None:
    if texts:
        node = _add(parent, tag, **attributes)
        for text in texts:
            _add_text(node, item, text)


def _fill(node: _Element, body: Iterable[str | Slot | Condition]) -> None:
    for part in body:
        if isinstance(part, Slot):
            _add(node, "tckm", domain=part.domain, name=part.name, params=part.params)
        elif isinstance(part, Condition):
            _fill(_add(node, "condition", domain=part.domain, name=part.name), part.body)
        elif len(node):
            node[-1].tail = part
        else:
            node.text = part
