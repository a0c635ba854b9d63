"""An MCP server's tools, as the rail uses them during one visit."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from iris_wot.documents import check_depth
from iris_wot.errors import Invalid, Refusal, Unavailable, unknown
from iris_wot.tracing.redaction import excerpt, redact
from iris_wot.wot.agent.desk import IDEMPOTENCY_KEY, Desk
from iris_wot.wot.agent.fields import misfits
from iris_wot.wot.agent.mcp.calls import Endpoint, Failure, Listed
from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.design.code import folder_of
from iris_wot.wot.design.member import Member
from iris_wot.wot.design.servers import McpServer, filled

#: In a call's `_meta`, so that its arguments are exactly those that were approved.
KEY_IN_META = "iris/idempotency-key"
#: With any of these, a schema may allow names that its `properties` lack.
_OPEN = {"additionalProperties", "patternProperties", "unevaluatedProperties", "$ref", "allOf", "anyOf", "oneOf", "if"}


class _Server:
    def __init__(self, name: str, declared: McpServer, sessions: Sessions, secrets: Mapping[str, str], root: Path):
        self.name, self.declared, self.sessions = name, declared, sessions
        url = filled(declared.url or "", secrets)
        if fault := url and declared.fault_of(url):
            raise Invalid(f"The MCP server {name} cannot be used: {fault}.")
        env, headers = (
            tuple((key, filled(value, secrets)) for key, value in sorted(given.items()))
            for given in (declared.env, declared.headers)
        )
        self.endpoint = Endpoint(name, declared.command, str(root / declared.folder), url, env, headers)
        self.listed: dict[str, Listed] | None = None

    def says(self, failure: Failure) -> str:
        return f"The MCP server {self.name} {excerpt(failure, 2_000).rstrip('.')}."


class McpTool:
    def __init__(self, server: _Server, name: str, *, effect: bool) -> None:
        self._server, self._name, self._effect = server, name, effect
        self._listed = Listed("", {})
        self.facts = {"iris.mcp.server": server.name, "iris.mcp.tool": name}

    @property
    def description(self) -> str:
        return str(redact(self._listed.description))

    @property
    def schema(self) -> dict[str, Any]:
        return dict(redact(self._listed.schema))

    async def look_up(self, *, to_call: bool = False) -> None:
        """Once in a visit, and before each effect, so that a server which is down leaves no call in doubt."""
        server = self._server
        if server.listed is None or (to_call and self._effect):
            try:
                server.listed = await server.sessions.tools(server.endpoint, server.declared.start_seconds)
            except Failure as failure:
                raise Refusal(server.says(failure)) from None
        if self._name not in server.listed:
            lack = excerpt(unknown("tool", self._name, server.listed), 2_000)
            raise Invalid(f"The MCP server {server.name} lacks a tool that the member names. {lack}")
        self._listed = server.listed[self._name]

    def parse(self, arguments: Any) -> dict[str, Any]:
        """A copy, which no default is added to and no type is changed in."""
        try:
            check_depth(arguments)
            plain = json.loads(json.dumps(to_jsonable_python(arguments), allow_nan=False, ensure_ascii=False).encode())
        except (ValueError, Invalid) as error:
            raise Refusal(f"The arguments are not plain JSON: {error}") from None
        if not isinstance(plain, dict):
            raise Refusal("The arguments must be an object.")
        schema = self._listed.schema
        try:
            faults = misfits(schema, plain, any_draft=True)
        except Exception as error:
            why = excerpt(error, 300).partition("\n")[0]
            raise Unavailable(
                f"The MCP server {self._server.name} has a broken schema for {self._name}: {why}"
            ) from None
        if "properties" in schema and not _OPEN & schema.keys():
            # A server may ignore such a name, while a reviewer who sees `dry_run: true` believes it.
            faults += [
                f"- {name}: unknown key; check its spelling" for name in plain if name not in schema["properties"]
            ]
        if faults:
            raise Refusal("\n".join(["The arguments are not valid:", *faults]))
        return plain

    def plain(self, parsed: dict[str, Any]) -> Any:
        return json.loads(json.dumps(parsed))

    def subject(self, parsed: dict[str, Any]) -> Any:
        return self.plain(parsed)

    async def call(self, desk: Desk, parsed: dict[str, Any]) -> Any:
        server, meta = self._server, {KEY_IN_META: IDEMPOTENCY_KEY.get()} if self._effect else None
        try:
            return redact(
                await server.sessions.call(server.endpoint, self._name, parsed, meta, server.declared.seconds)
            )
        except Failure as failure:
            # MCP has no error that says "nothing was done": servers use the same ones for a fault halfway through.
            refused = not failure.sent or any(text in failure.said for text in server.declared.refusals)
            if refused or not self._effect:
                raise Refusal(server.says(failure)) from None
            raise Unavailable(f"{server.says(failure)} The call of {self._name} may have taken effect.") from None

    def revive(self, result: Any) -> Any:
        return result


def mcp_tools(member: Member, sessions: Sessions, secrets: Mapping[str, str], code: str | None) -> dict[str, McpTool]:
    """Only those that the member names. No server is contacted yet."""
    tools: dict[str, McpTool] = {}
    for name, declared in member.mcp.items():
        server = _Server(name, declared, sessions, secrets, folder_of(code) if code else Path())
        tools |= {own: McpTool(server, its, effect=own in member.effects) for own, its in declared.tools.items()}
    return tools
