"""Where the operator's secrets are: the server's `IRIS_SECRET_*` variables, and else a private file for each."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from iris_wot import environment
from iris_wot.errors import Invalid, NotFound, Unavailable, unknown
from iris_wot.home import Home, write_private
from iris_wot.tracing.redaction import MIN_SECRET_CHARS
from iris_wot.wot.design.servers import SECRET_NAME

MAX_SECRET_CHARS = 16_000


@dataclass(frozen=True)
class Vault:
    given: Mapping[str, str] = field(default_factory=dict, repr=False)
    folder: Path | None = None

    @classmethod
    def of(cls, home: Home) -> "Vault":
        prefix, found = environment.SECRET_PREFIX, environment.variables()
        given = {name.removeprefix(prefix): value for name, value in found.items() if name.startswith(prefix) and value}
        return cls(given, home.secrets)

    def read(self, names: Collection[str]) -> dict[str, str]:
        """Files are read each time, so a new value needs no restart."""
        found = {name: self.given[name] if name in self.given else self._stored(name) for name in sorted(names)}
        if missing := [name for name, value in found.items() if value is None]:
            raise Invalid(
                f"The web needs secrets that are not set: {', '.join(missing)}. "
                f"The operator sets each, as with `iris secret set {missing[0]}`."
            )
        return {name: _usable(name, value or "") for name, value in found.items()}

    def stored(self) -> list[str]:
        files = self.folder.glob("*") if self.folder else ()
        return sorted(file.name for file in files if re.fullmatch(SECRET_NAME, file.name))

    def store(self, name: str, value: str) -> None:
        try:
            write_private(self.path(name), _usable(name, value))
        except OSError as error:
            raise Unavailable(f"Cannot write the secret {name}: {error.strerror}.") from None

    def remove(self, name: str) -> None:
        if name not in self.stored():
            raise NotFound(unknown("stored secret", name, self.stored()))
        self.path(name).unlink()

    def path(self, name: str) -> Path:
        assert self.folder
        if not re.fullmatch(SECRET_NAME, name):
            # It is not quoted, since it may be NAME=value.
            raise Invalid("A secret's name is up to 64 capitals, digits and underscores, such as BANK_KEY.")
        return self.folder / name

    def _stored(self, name: str) -> str | None:
        try:
            return self.path(name).read_bytes().decode(errors="surrogateescape") if self.folder else None
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Unavailable(f"Cannot read the secret {name}: {error.strerror}.") from None


def _usable(name: str, value: str) -> str:
    value = value.rstrip("\r\n")
    if not MIN_SECRET_CHARS <= len(value.strip()) <= len(value) <= MAX_SECRET_CHARS:
        raise Invalid(
            f"The secret {name} must have {MIN_SECRET_CHARS} to {MAX_SECRET_CHARS:,} characters. "
            "A shorter one could not be told from ordinary text, and so not be redacted."
        )
    if re.search("[\0\ud800-\udfff]", value):
        raise Invalid(f"The secret {name} must be text in UTF-8. Give binary data in base64.")
    return value
