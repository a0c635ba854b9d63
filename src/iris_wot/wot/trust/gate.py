"""The gate: checks a token offline, with the public key alone. Whatever goes wrong, the answer is no."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from biscuit_auth import AuthorizationError, Authorizer, AuthorizerBuilder, Biscuit, Policy, PublicKey, Rule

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


class Denied(Refusal):
    """The token does not allow this. `code` is one of missing, forged, expired, run, design, agent, edge, tool."""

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

    def allow_hop(self, target: str, pattern: str) -> None:
        self._allow(_EDGES, [target, pattern], "edge", f"has no {pattern} edge to {target}")

    def allow_tool(self, tool: str) -> None:
        self._allow(_TOOLS, [tool], "tool", f"may not use the tool {tool}")

    @property
    def scope(self) -> dict[str, list[str]]:
        scope: dict[str, list[str]] = {}
        for dimension, value in sorted(fact.terms for fact in self._facts.query(_SCOPE)):
            scope.setdefault(dimension, []).append(value)
        return scope

    def _allow(self, rule: Rule, terms: list[str], code: str, otherwise: str) -> None:
        if self._clock() >= self._expires:
            raise _expired(self._agent)
        if not any(fact.terms == terms for fact in self._facts.query(rule)):
            raise Denied(code, f"{self._agent} {otherwise}")


class Gate:
    def __init__(self, public_key: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._key = PublicKey(public_key)
        self._clock = clock

    def admit(self, token: str | None, *, run: str, design: str, agent: str) -> Permit:
        """The caller states who is acting. That never comes from the token, so no agent can use another's."""
        if not token:
            raise Denied("missing", f"{agent} has no token")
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
        return Permit(biscuit.revocation_ids[0][:32], facts, agent, expires, self._clock)

    def _authorizer(self, token: Biscuit) -> Authorizer:
        builder = AuthorizerBuilder("time({now});", {"now": self._clock()})
        builder.add_policy(_UNLESS_A_CHECK_FAILS)
        limits = builder.limits()  # type: ignore[attr-defined]
        limits.max_time, limits.max_facts = _TIME_LIMIT, _FACT_LIMIT
        builder.set_limits(limits)  # type: ignore[attr-defined]
        return builder.build(token)


def _expired(agent: str) -> Denied:
    return Denied("expired", f"{agent}'s token has expired")
