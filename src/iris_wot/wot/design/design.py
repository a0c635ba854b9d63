"""A design as the architect wrote it: agents, edges with their patterns, and a goal."""

from enum import StrEnum

from iris_wot.documents import Record


class Pattern(StrEnum):
    CHAIN = "chain"
    ROUTE = "route"
    PARALLEL = "parallel"
    ORCHESTRATE = "orchestrate"
    EVALUATE_OPTIMIZE = "evaluate_optimize"
    AUTONOMOUS = "autonomous"


def spell_pattern(written: str) -> str:
    """`EVALUATE-OPTIMIZE` and `evaluate_optimize` are one pattern."""
    return "_".join(written.lower().replace("-", " ").split())


class Fault(Record):
    code: str
    where: str
    message: str
    """What is wrong, then how to fix it."""


class Slot(Record):
    """A `<tckm>`: live content in a frame or, in the domain `self.tool`, a declared action."""

    domain: str
    name: str | None = None
    params: str | None = None


class Condition(Record):
    domain: str
    name: str
    body: tuple[str | Slot, ...] = ()


class Frame(Record):
    name: str | None = None
    when_bag: str | None = None
    body: tuple[str | Slot | Condition, ...] = ()


class Agent(Record):
    """Prompts, tools and skills here are the architect's notes. The ones that count come from the member."""

    name: str
    role: str | None = None
    strategy: str | None = None
    deterministic: bool | None = None
    system_prompt: str | None = None
    tools: str | None = None
    tools_doc: str | None = None
    skills: str | None = None
    args: str | None = None
    frames: tuple[Frame, ...] = ()


class Edge(Record):
    source: str
    target: str
    pattern: str
    feedback: bool | None = None
    budget: int | None = None
    carries: str = ""

    @property
    def goes_back(self) -> bool:
        return self.pattern == Pattern.EVALUATE_OPTIMIZE

    @property
    def label(self) -> str:
        return f"{self.source} -> {self.target}"


class Design(Record):
    name: str
    description: str | None = None
    will: str | None = None
    todo: tuple[str, ...] = ()
    coordinator: str | None = None
    agents: tuple[Agent, ...]
    edges: tuple[Edge, ...] = ()
    meta_context: str | None = None
    goal: tuple[str, ...]
