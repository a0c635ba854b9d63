"""A web's own part of a bundle. Apart from the rest of its interface, since verifying needs no hive."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Audit:
    faults: tuple[str, ...] = ()
    recomputed: int = 0
    """How many values were worked out again."""
    notes: tuple[str, ...] = ()
    """What could not be, and is taken as it was signed."""


class Evidence:
    def files(self, bag: Mapping[str, Any]) -> dict[str, bytes]:
        """What a bundle holds beside the document and the bag."""
        return {}

    def audit(self, bag: Mapping[str, Any]) -> Audit:
        """From a bundle's bag alone."""
        return Audit()
