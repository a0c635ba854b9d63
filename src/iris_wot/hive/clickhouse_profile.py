"""Keeping every setting that IRIS sends within what the ClickHouse user's profile allows."""

from dataclasses import dataclass
from math import inf
from typing import Any

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ProgrammingError

#: With other values, ClickHouse gives a stale result or acknowledges an insert that it may lose, and says nothing.
_SOUND = {"use_query_cache": "0", "wait_for_async_insert": "1"}
#: Sent with every statement, since `system.settings` shows 0 for these whatever the profile says.
_UNCUT = {"limit": "0", "offset": "0"}
#: Stands for no limit where a profile's minimum forbids 0.
_HIGH = 2**31 - 1


@dataclass(frozen=True)
class Constraint:
    value: str
    least: str | None
    most: str | None
    fixed: bool

    def nearest(self, wanted: float) -> str:
        """The allowed value that is nearest to a limit. To ClickHouse, a limit of 0 is the highest."""
        if self.fixed:
            return self.value
        if self.most is not None and 0 < float(self.most) < (wanted or inf):
            return self.most
        if self.least is not None and float(self.least) > wanted:
            return self.least if wanted else str(max(_HIGH, int(float(self.least))))
        return str(wanted)

    def allows(self, wanted: Any) -> bool:
        if self.fixed:
            return str(wanted) == self.value
        return not isinstance(wanted, int) or float(self.least or -inf) <= wanted <= float(self.most or inf)


class Profile:
    def __init__(self, client: Client) -> None:
        found = client.query("SELECT name, value, min, max, readonly FROM system.settings").result_rows
        self.constraints = {
            name: Constraint(value, least, most, fixed)
            for name, value, least, most, fixed in found
            if fixed or least or most
        }
        values = {name: value for name, value, *_ in found}
        sound = _SOUND | {name: "throw" for name in values if "overflow_mode" in name}
        self._overrides = {name: value for name, value in sound.items() if values.get(name, value) != value}

    def fit(self, settings: dict[str, Any] | None) -> dict[str, Any]:
        """A limit gives way to the profile. Any other setting decides a result, so it is had or the statement fails."""
        fitted: dict[str, Any] = self._overrides | (settings or {})
        for name in fitted.keys() & self.constraints.keys():
            constraint = self.constraints[name]
            if name.startswith("max_") or name == "mutations_sync":
                fitted[name] = constraint.nearest(fitted[name])
            elif not constraint.allows(fitted[name]):
                raise ProgrammingError(
                    f"IRIS needs the setting {name} = {fitted[name]}, and the ClickHouse user's profile holds it at "
                    f"{constraint.value}. Let the user change it."
                )
        return fitted


def keep_within_profile(client: Client) -> Client:
    """The driver has no public hook, but each of its methods passes a statement's settings through this one."""
    validate = client._validate_settings
    client._validate_settings = lambda settings: validate(settings) | _UNCUT  # type: ignore[method-assign]
    profile = Profile(client)
    client._validate_settings = lambda settings: validate(profile.fit(settings)) | _UNCUT  # type: ignore[method-assign]
    return client
