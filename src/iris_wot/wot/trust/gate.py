"""The gate: checks a token offline, with the public key alone. Whatever goes wrong, the answer is no."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from biscuit_auth import AuthorizationError, Authorizer, AuthorizerBuilder, Biscuit, Policy, PublicKey, Rule

from iris_wot.documents import digest
from iris_wot.errors import Refusal

# The library's default of 1 ms denies valid tokens on a busy machine.
_TIME_LIMIT = timedelta(seconds=5)
_FACT_LIMIT = 20_000

_UNLESS_A_CHECK_FAILS = Policy("allow if true")
# A query sees the authority block alone, so a holder can add nothing to these.
_HOLDER = Rule("holder($run, $design, $agent, $until) <- run($run), design($design), agent($agent), expires($until)")
_EDGES = Rule("may($target, $pattern) <- edge($target, $pattern)")
_TOOLS = Rule("may($tool) <- tool($tool)")
_SCOPE = Rule("sees($dimension, $value) <- scope($dimension, $value)")
_CALLS = Rule("may($sha256, $tool, $arguments) <- approved($sha256, $tool, $arguments)")
_APPROVER = Rule("by($name) <- approver($name)")
_REMEMBERED = 2_048


def approved_for(agent: str) -> str:
    """The holder of an approval. No agent can have this name."""
    return f"@approval of {agent}"


class Denied(Refusal):
    """The token does not allow this. `code` is missing, forged, expired, run, design, agent, edge, tool or call."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return f"Denied: {self.args[1]}."


class Permit:
    """A token that is known to be genuine and to belong to this agent, run and design. Each use checks its expiry."""

    def __init__(
        self, id: str, facts: Authorizer, agent: str, expires: datetime, clock: Callable[[], datetime]
    ) -> None:
        self.id = id
        """Names the token in spans, and is of no use as one."""
        self._facts, self._agent, self._expires, self._clock = facts, agent, expires, clock
        self._found: dict[int, list[list[Any]]] = {}
        self._asking = threading.Lock()  # an authorizer serves one thread at a time

    def allow_hop(self, target: str, pattern: str) -> None:
        self._allow(_EDGES, [target, pattern], "edge", f"has no {pattern} edge to {target}")

    def allow_tool(self, tool: str) -> None:
        self._allow(_TOOLS, [tool], "tool", f"may not use the tool {tool}")

    def allow_call(self, sha256: str, tool: str, arguments: Any) -> str:
        """Gives who approved it."""
        self._allow(_CALLS, [sha256, tool, digest(arguments)], "call", f"is not for this call of {tool}")
        return str(self._terms(_APPROVER)[0][0])

    def require_fresh(self) -> None:
        if self._clock() >= self._expires:
            raise _expired(self._agent)

    @property
    def scope(self) -> dict[str, list[str]]:
        scope: dict[str, list[str]] = {}
        for dimension, value in sorted(self._terms(_SCOPE)):
            scope.setdefault(dimension, []).append(value)
        return scope

    def _allow(self, rule: Rule, terms: list[str], code: str, otherwise: str) -> None:
        self.require_fresh()
        if terms not in self._terms(rule):
            raise Denied(code, f"{self._agent} {otherwise}")

    def _terms(self, rule: Rule) -> list[list[Any]]:
        with self._asking:
            if id(rule) not in self._found:
                self._found[id(rule)] = [fact.terms for fact in self._facts.query(rule)]
            return self._found[id(rule)]


class Gate:
    def __init__(self, public_key: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._key = PublicKey(public_key)
        self._clock = clock
        # An agent's token is shown when it starts, and again to the agent that it hands off to.
        self._remembered = lru_cache(_REMEMBERED)(self._verify)

    def admit(self, token: str | None, *, run: str, design: str, agent: str) -> Permit:
        """The caller states who is acting. That never comes from the token, so no agent can use another's."""
        if not token:
            raise Denied("missing", f"{agent} has no token")
        permit, as_minted = self._remembered(token, run, design, agent)
        if not as_minted:
            permit, _ = self._verify(token, run, design, agent)  # a block that was added may check the time
        permit.require_fresh()
        return permit

    def admit_call(
        self, token: str | None, sha256: str, tool: str, arguments: Any, *, run: str, design: str, agent: str
    ) -> str:
        return self.admit(token, run=run, design=design, agent=approved_for(agent)).allow_call(sha256, tool, arguments)

    def _verify(self, token: str, run: str, design: str, agent: str) -> tuple[Permit, bool]:
        try:
            biscuit = Biscuit.from_base64(token, self._key)
            facts = self._authorizer(biscuit)
            facts.authorize()
            [(*minted_for, expires)] = (fact.terms for fact in facts.query(_HOLDER))
        except AuthorizationError as error:
            raise _expired(agent) from error  # time is the only check that a token is minted with
        except Exception as error:
            raise Denied("forged", f"{agent}'s token is not signed by this hive") from error
        for (code, claimed), minted in zip(
            {"run": run, "design": design, "agent": agent}.items(), minted_for, strict=True
        ):
            if claimed != minted:
                raise Denied(code, f"the token that {agent} holds was minted for another {code}")
        return Permit(biscuit.revocation_ids[0][:32], facts, agent, expires, self._clock), biscuit.block_count() == 1

    def _authorizer(self, token: Biscuit) -> Authorizer:
        builder = AuthorizerBuilder("time({now});", {"now": self._clock()})
        builder.add_policy(_UNLESS_A_CHECK_FAILS)
        limits = builder.limits()  # type: ignore[attr-defined]
        limits.max_time, limits.max_facts = _TIME_LIMIT, _FACT_LIMIT
        builder.set_limits(limits)  # type: ignore[attr-defined]
        return builder.build(token)


def _expired(agent: str) -> Denied:
    return Denied("expired", f"{agent}'s token has expired")
