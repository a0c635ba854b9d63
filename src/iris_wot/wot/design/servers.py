"""An MCP server, as a member declares it. It names its secrets as `${NAME}`, and holds none."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import Field, StringConstraints, field_validator, model_validator

from iris_wot.addresses import is_loopback
from iris_wot.documents import Record

SECRET_NAME = r"[A-Z][A-Z0-9_]{0,63}"
SecretName = Annotated[str, StringConstraints(pattern=f"^{SECRET_NAME}$")]

_SECRET = re.compile(rf"\$\{{({SECRET_NAME})\}}")
_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class McpServer(Record):
    tools: dict[str, str] = Field(min_length=1)
    """The member's name for each tool that it uses, with the server's. A list, where they are the same."""
    command: tuple[str, ...] = ()
    env: dict[Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")], str] = Field(default_factory=dict)
    folder: str = "."
    """Where the command runs, from the web's folder."""
    url: str | None = None
    headers: dict[Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")], str] = Field(default_factory=dict)
    seconds: float = Field(default=60, gt=0, allow_inf_nan=False)
    """For one call."""
    start_seconds: float = Field(default=60, gt=0, allow_inf_nan=False)
    """For it to start and list its tools."""
    refusals: tuple[Annotated[str, StringConstraints(min_length=1)], ...] = ()
    """An error that holds one of these texts means that the tool did nothing."""

    @field_validator("tools", mode="before")
    @classmethod
    def _named_alike(cls, given: Any) -> Any:
        return {str(name): name for name in given} if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give it either a `command` or a `url`")
        if self.headers if self.command else self.env:
            raise ValueError("`env` goes with a `command`, and `headers` with a `url`")
        if any(_SECRET.search(word) for word in self.command):
            raise ValueError("any user of the machine can read a `command`, so pass its secrets in `env`")
        if any("${" in _SECRET.sub("", text) for text in self._templates):
            raise ValueError("write a secret as ${NAME}, in capitals, digits and underscores")
        if odd := [name for name in self.tools if not _TOOL_NAME.fullmatch(name)]:
            raise ValueError(f"a model cannot call a tool named {odd[0]!r}, so give it another name, such as my_name")
        if self.url and not _SECRET.match(self.url) and (fault := self.fault_of(_SECRET.sub("1", self.url))):
            raise ValueError(fault)
        return self

    @property
    def secrets(self) -> frozenset[str]:
        return frozenset(name for text in self._templates for name in _SECRET.findall(text))

    def fault_of(self, url: str) -> str | None:
        """Why its URL, with the secrets put in, will not do."""
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or "@" in parts.netloc:
                raise ValueError
        except ValueError:
            return "its `url` must be an http:// or https:// address with no user name"
        if parts.scheme == "http" and self.secrets and not is_loopback(parts.hostname):
            return "it is sent a secret, so its `url` must be https://, unless it is on this machine"
        return None

    @property
    def _templates(self) -> tuple[str, ...]:
        return self.url or "", *self.env.values(), *self.headers.values()


def filled(template: str, secrets: Mapping[str, str]) -> str:
    return _SECRET.sub(lambda found: secrets[found[1]], template)
