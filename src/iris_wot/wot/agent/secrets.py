"""`desk.secrets`."""

from collections.abc import Iterator, Mapping

from iris_wot.errors import Invalid


class Secrets(Mapping[str, str]):
    """Those that one member declares. Its `repr` shows no value."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self._values = values or {}

    def __getitem__(self, name: str) -> str:
        if name not in self._values:
            declared = ", ".join(self._values) or "none"
            raise Invalid(f"It does not declare the secret {name!r}. Add it to its `secrets`. Declared: {declared}.")
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Secrets({', '.join(self._values)})"
