"""The gate: checks a token offline, with the public key alone. Whatever goes wrong, the answer is no."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from biscuit_auth import AuthorizationError, Authorizer, AuthorizerBuilder, Biscuit, PublicKey, Rule

from iris_wot.errors import Refusal

# The library's default of 1 ms denies valid tokens on a busy machine.
_TIME_LIMIT = timedelta(seconds=5)
_FACT_LIMIT = 20_000


class Denied(Refusal):
    """The token does not allow this. `code` is one of missing, forged, expired, run, design, agent, edge, tool."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return f"Denied: {self.args[1]}."


class Permit:
    """A token that is known to be genuine and to belong to this agent, run and design."""

    def __init__(self, token: Biscuit, agent: str, clock: Callable[[], datetime]) -> None:
        self._token = token
        self._agent = agent
        self._clock = clock

    def allow_hop(self, target: str, pattern: str) -> None:
        if not self.allows("edge({target}, {pattern})", target=target, pattern=pattern):
            raise self.denial("edge", f"{self._agent} has no {pattern} edge to {target}")

    def allow_tool(self, tool: str) -> None:
        if not self.allows("tool({tool})", tool=tool):
            raise self.denial("tool", f"{self._agent} may not use the tool {tool}")

    @property
    def scope(self) -> dict[str, list[str]]:
        scope: dict[str, list[str]] = {}
        for dimension, value in sorted(
            fact.terms for fact in self._authorizer().query(Rule("s($d, $v) <- scope($d, $v)"))
        ):
            scope.setdefault(dimension, []).append(value)
        return scope

    @property
    def id(self) -> str:
        """Names the token in spans and in the ledger, and is of no use as one."""
        return self._token.revocation_ids[0][:32]

    def allows(self, facts: str, **values: str) -> bool:
        try:
            self._authorizer(f"allow if {facts};", **values).authorize()
        except (AuthorizationError, ValueError, TypeError):
            return False
        return True

    def denial(self, code: str, message: str) -> Denied:
        """An expired token fails every question, so say that and not what was asked."""
        return Denied(code, message) if self.allows("true") else Denied("expired", f"{self._agent}'s token has expired")

    def _authorizer(self, policy: str = "", **values: str) -> Authorizer:
        builder = AuthorizerBuilder("time({now});" + policy, {"now": self._clock(), **values})
        limits = builder.limits()  # type: ignore[attr-defined]
        limits.max_time, limits.max_facts = _TIME_LIMIT, _FACT_LIMIT
        builder.set_limits(limits)  # type: ignore[attr-defined]
        return builder.build(self._token)


class Gate:
    def __init__(self, public_key: str, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._key = PublicKey(public_key)
        self._clock = clock

    def admit(self, token: str | None, *, run: str, design: str, agent: str) -> Permit:
        """The caller states who is acting. That never comes from the token, so no agent can use another's."""
        if not token:
            raise Denied("missing", f"{agent} has no token")
        try:
            permit = Permit(Biscuit.from_base64(token, self._key), agent, self._clock)
        except Exception as error:
            raise Denied("forged", f"{agent}'s token is not signed by this hive") from error
        claimed = {"run": run, "design": design, "agent": agent}
        if not permit.allows("run({run}), design({design}), agent({agent})", **claimed):
            wrong = next((k for k, v in claimed.items() if not permit.allows(k + "({value})", value=v)), "run")
            raise permit.denial(wrong, f"the token that {agent} holds was minted for another {wrong}")
        return permit
