"""The rail: holds one visit to its contract. Both minds act only through it."""

import copy
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from iris_wot.documents import digest
from iris_wot.errors import Invalid, Refusal
from iris_wot.tracing.redaction import excerpt, redact
from iris_wot.tracing.spans import Span, span
from iris_wot.wot.agent import frames
from iris_wot.wot.agent.bag import Entry, among, bag_of, history_of
from iris_wot.wot.agent.desk import Desk, Stop
from iris_wot.wot.agent.effects import Effects, Recorder
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.agent.mcp.tools import McpTool, mcp_tools
from iris_wot.wot.agent.model import for_one_answer
from iris_wot.wot.agent.secrets import Secrets
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.tools import AnyTool, Handoff, Tool, load_tool, tools_of
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.agent.waiting import Question, Reply, Wait, Waiting
from iris_wot.wot.design.design import Pattern, Slot, spell_pattern
from iris_wot.wot.design.flow import HALT, Move, Visit, moves
from iris_wot.wot.design.member import dig
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.trust.gate import Denied, Permit

#: Something that happened, for the run's stream of events: its `type`, and its facts.
Event = dict[str, Any]


@dataclass(frozen=True)
class Assignment:
    """All that a visit needs of its run."""

    run: str
    will: str
    visit: Visit
    entries: Sequence[Entry] = ()
    inputs: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    spent: Usage = field(default_factory=Usage)
    replies: Mapping[str, Reply] = field(default_factory=dict)
    """What people have replied to this visit, by the hash of what it asked."""
    memory: Mapping[str, Any] = field(default_factory=dict)
    """What its model had said when it last waited."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """All the web's: each is redacted in every visit, and a desk gets only its member's."""


class TokenExpired(Exception):
    """No fault of the agent: the visit is dropped, and delivered again with fresh tokens."""


class Rail:
    def __init__(
        self,
        plan: Plan,
        assignment: Assignment,
        permit: Permit,
        settings: ModelSettings,
        services: Mapping[str, Any],
        recorder: Recorder | None = None,
        sessions: Sessions | None = None,
    ) -> None:
        self.plan, self.assignment, self.settings = plan, assignment, settings
        self.visit = assignment.visit
        self.member = plan.members[self.visit.agent]
        self.outside: dict[str, McpTool] = {}
        if self.member.mcp and sessions:
            self.outside = mcp_tools(self.member, sessions, assignment.secrets, plan.code)
        self.tools: dict[str, AnyTool] = {**tools_of(self.member), **self.outside}
        self.tools["handoff_agent"] = Tool(self._handoff, Handoff)
        self.desk = self._lay_desk(permit, services)
        self.desk.attachment = recorder.attachment if recorder else None
        self.move: Move | None = None
        self.gated = 0.0
        self.usage = Usage()
        self.events: list[Event] = []
        self.actions: list[str] = []
        self.wait: Wait | None = None
        self.memory = dict(assignment.memory)
        """Kept if the visit waits, so that no model is asked twice, or answers otherwise the second time."""
        self.answered: list[str] = []
        self.met: list[str] = []
        """The calls with an effect that it has come to, in order."""
        self.effects = Effects(recorder, self._reply_to, self.met, self.memory) if recorder else None
        self._permit = permit

    @property
    def bag(self) -> dict[str, Any]:
        return {**self.desk.bag, **self.desk.produced}

    @property
    def verdict_failed(self) -> bool:
        review = self.member.reviews
        return bool(review and review.passes.field in self.desk.produced and not review.passes.holds(self.bag))

    def frame_texts(self) -> list[str]:
        """For the model. Of a field that it may not see, a frame can tell only that it is there."""
        shown = self.desk.for_model(self.bag)
        active = self._frames(dict.fromkeys(self.bag) | shown)
        return [frames.render(parts, shown, self.actions) for parts in active]

    def note(self, kind: str, **facts: Any) -> None:
        self.events.append({"type": kind, "agent": self.visit.agent, "lap": self.visit.lap, **facts})

    async def dispatch(self, name: str, arguments: Any) -> Any:
        # A name that a model made up is its own words, and so a payload.
        shown = name if name in self.tools else "(unknown)"
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": shown,
            "gen_ai.tool.call.arguments": arguments,
            "iris.input": None if shown == name else name,
        }
        self.actions.append(f"{name} (refused)")
        with span(f"execute_tool {shown}", attributes) as current, self._gated(current):
            self._permit.allow_tool(name)
            try:
                result = await self._use(name, arguments, current)
            except Stop as stop:
                result = stop  # an outcome, which the span should not show as an error
            current.set({"gen_ai.tool.call.result": str(result) if isinstance(result, Stop) else result})
        if isinstance(result, Stop):
            raise result
        self.actions[-1] = name
        return result

    def open_moves(self) -> list[Move]:
        """What the design allows, narrowed by the verdict, by declared handoffs and by when each member applies."""
        allowed = moves(self.plan, self.visit)
        back = [move for move in allowed if move.pattern == Pattern.EVALUATE_OPTIMIZE]
        if self.member.reviews:
            revise = self.verdict_failed and not self.why_no_revision()
            allowed = back if revise else [move for move in allowed if move not in back]
            if self.verdict_failed and not revise:
                return self._after_a_failure(allowed)
        declared = set(frames.declared_handoffs(self._frames(self.bag)))
        allowed = [move for move in allowed if declared & set(move.targets)] or allowed
        return [move for move in allowed if self._applies(move)]

    def why_no_revision(self) -> str | None:
        """Why a failed verdict must stand."""
        review = self.member.reviews
        if not any(edge.goes_back for edge in self.plan.outgoing[self.visit.agent]):
            return "the design has no feedback edge"
        if not any(move.pattern == Pattern.EVALUATE_OPTIMIZE for move in moves(self.plan, self.visit)):
            return "the automatic rewrites are used up"
        if (self.assignment.spent + self.usage).cap_reached(self.settings):
            return "the cost cap is reached"
        path = review.findings if review and self.visit.revisions else None
        if path and dig(self.desk.previous, path) == dig(self.bag, path):
            return "the same findings came back"
        return None

    def default_move(self) -> Move:
        """The way on when the mind names none: a route that is declared to apply, else the one that needs no budget."""
        found = self.open_moves()
        routes = [move for move in found if move.pattern == Pattern.ROUTE]
        fitting = [move for move in routes if self.plan.members[move.targets[0]].when] or routes
        if len(fitting) == 1 or (found and not routes):
            return (fitting or found)[0]
        names = ", ".join(edge.target for edge in self.plan.onward(self.visit.agent))
        raise Refusal(
            f"{'Several' if fitting else 'None'} of its routes ({names}) apply. "
            "Give those members a `when` that tells them apart, or call handoff_agent."
        )

    def take(self, move: Move) -> None:
        """The sender's side of a hop: each edge passes the gate."""
        self.gated = time.time()
        for target in move.targets:
            hop = {"iris.hop.from": self.visit.agent, "iris.hop.to": target, "iris.hop.pattern": move.pattern}
            carried = {"iris.token": self._permit.id, "iris.output": self.desk.produced}
            with span(f"hop {self.visit.agent} -> {target}", hop | carried) as current, self._gated(current):
                self._permit.allow_hop(target, move.pattern or "")
        self.move = move

    async def _use(self, name: str, arguments: Any, current: Span) -> Any:
        if self.wait:
            raise Waiting  # the member went on past the call that has to wait
        if outside := self.outside.get(name):
            current.set(outside.facts)
            await outside.look_up(to_call=True)
        tool = self.tools[name]
        if name not in self.member.effects:
            return await tool.call(self.desk, tool.parse(arguments))
        if self.effects is None:
            raise Invalid(f"{name} has an effect, and there is no ledger here to record it.")
        effect = self.member.effects[name]
        if self._follows_a_failure():
            effect = effect.model_copy(update={"approval": True})
        return await self.effects.use(self.desk, name, effect, tool, arguments, current)

    def _follows_a_failure(self) -> bool:
        """A member that asks for a failed verdict can lead on to others, which do not."""
        reviews = (self.plan.members[agent].reviews for agent in self.visit.past.values())
        failed = {review.passes.path for review in reviews if review and not review.passes.holds(self.desk.bag)}
        return bool(failed - {self.member.when and self.member.when.path})

    def _reply_to(self, wait: Wait) -> Reply:
        if wait.sha256 in self.assignment.replies:
            return self.assignment.replies[wait.sha256]
        self.wait = self.wait or wait
        raise Waiting

    def _answer_to(self, question: str, choices: tuple[str, ...]) -> str:
        question, choices = redact((question, choices))
        load_tool("ask_requester").parse({"question": question, "choices": choices})
        # The same question may be put again, after an answer that would not do.
        sha256 = digest([self.assignment.run, self.visit.id, question, choices, self.answered.count(question)])
        reply = self._reply_to(Question(sha256=sha256, text=question, choices=choices))
        self.answered.append(question)
        return reply.text or ""

    def _after_a_failure(self, allowed: list[Move]) -> list[Move]:
        """Nothing runs downstream of a failed verdict, but a member whose `when` asks for that very verdict."""
        assert self.member.reviews
        path = self.member.reviews.passes.path
        whens = {move: self.plan.members[move.targets[0]].when for move in allowed if move.pattern == Pattern.ROUTE}
        meant = [move for move, when in whens.items() if when and when.path == path and when.holds(self.bag)]
        return meant or [Move() if Move() in allowed and not self.plan.downstream[self.visit.agent] else HALT]

    async def _handoff(self, desk: Desk, args: Handoff) -> str:
        """Hand your work to the next agent. Do it last, and once. A parallel handoff starts every branch."""
        target = args.agent_name
        if target is not None:
            edge = next((edge for edge in self.plan.outgoing[desk.agent] if edge.target == target), None)
            self._permit.allow_hop(target, spell_pattern(args.pattern or (edge.pattern if edge else Pattern.CHAIN)))
        if self.move:
            raise Refusal("You have handed off already, and an agent hands off once.")
        if desk.owed:
            raise Refusal(f"No empty-handed handoff: produce {', '.join(desk.owed)} first.")
        found = self.open_moves()
        move = next((move for move in found if (target in move.targets if target else not move.targets)), None)
        if move is None:
            names = ", ".join(" and ".join(move.targets) or "null" for move in found)
            raise Refusal(f"That way is closed by a budget, a verdict or a condition. Open now: {names or 'none'}.")
        self.take(move)
        return "Handed off."

    async def _ask(self, system: str, prompt: str, schema: dict[str, Any]) -> dict[str, Any]:
        agent, spent = self.visit.agent, self.assignment.spent + self.usage
        question = digest([system, prompt, schema])
        if question in self.assignment.memory:
            self.desk.mind, answer = self.assignment.memory[question]
            return dict(answer)
        asked = for_one_answer(self.desk.service("model"), self.settings, agent, system, schema, spent, "submit")
        try:
            answer = (await asked.ask(prompt)).answer
        except ModelFailure as failure:
            if not self.settings.fall_back_to_rules:
                raise
            self.note("stood_in", message=f"The rules went on without {asked.mind.model}: {failure}"[:600])
            self.desk.stand_ins[agent] = f"{asked.mind.model}: {failure}"[:300]
            return {}
        finally:
            self.usage += asked.usage
        self.desk.mind = (answer and asked.mind.model) or self.desk.mind
        self.memory[question] = self.desk.mind, copy.deepcopy(answer)
        return answer

    def _frames(self, bag: Mapping[str, Any]) -> Iterator[list[str | Slot]]:
        return frames.active(self.plan.agents[self.visit.agent], bag, self.verdict_failed)

    def _applies(self, move: Move) -> bool:
        if move.pattern not in (Pattern.ROUTE, Pattern.AUTONOMOUS):
            return True
        when = self.plan.members[move.targets[0]].when
        return when is None or when.holds(self.bag)

    @contextmanager
    def _gated(self, current: Span) -> Iterator[None]:
        """Every denial is a span and an event, once, however many calls it passes through."""
        try:
            yield
        except Denied as denial:
            if not getattr(denial, "__notes__", None):
                denial.add_note("recorded")
                current.set({"iris.denied": denial.code})
                self.note("denied", code=denial.code, message=excerpt(denial, 500))
            if denial.code == "expired":
                raise TokenExpired(str(denial)) from denial
            raise

    def _lay_desk(self, permit: Permit, services: Mapping[str, Any]) -> Desk:
        job, visit = self.assignment, self.visit
        past, previous = among(job.entries, visit.past), among(job.entries, visit.previous)
        history = history_of(past)
        bag = {name: values[-1] for name, values in history.items()}
        split = self.plan.members[visit.senders[0][0]].splits if visit.part is not None else None
        return Desk(
            run=job.run,
            agent=visit.agent,
            member=self.member,
            will=job.will,
            dispatch=self.dispatch,
            next_agents=lambda: [target for move in self.open_moves() for target in move.targets],
            lap=visit.lap,
            inputs=job.inputs,
            notes=job.notes,
            scope=permit.scope,
            bag=bag,
            history=history,
            previous=bag_of(previous),
            part=bag[split][visit.part] if split else None,
            shown=self.plan.shown_to(visit.agent),
            authors={name: entry.author for entry in (*previous, *past) for name in entry.fields},
            stand_ins={entry.agent: entry.stand_in for entry in past if entry.stand_in},
            secrets=Secrets({name: job.secrets[name] for name in self.member.secrets}),
            services=services,
            answer_to=self._answer_to,
            ask=self._ask if self.settings.mind(visit.agent).model and not self.member.deterministic else None,
        )
