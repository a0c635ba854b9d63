"""The policy and the stored deals of a home. They are read for each request, so an edit needs no restart."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from iris_wot.credit.deal import Deal, read_deal
from iris_wot.credit.policy import Policy, read_policy
from iris_wot.documents import read_bytes
from iris_wot.errors import Invalid

POLICY_FILE, DEALS_FOLDER = "policy.yaml", "deals"
DEMO = Path(__file__).parent / "demo"


@dataclass(frozen=True)
class Stored:
    name: str
    deal: Deal | None
    fault: str = ""
    """Why the file cannot be read. It stops only a request that names this deal."""
    synthetic: bool = False


def policy_of(home: Path) -> tuple[Policy, bool]:
    """The home's own, else the example, and whether it is the example. A broken file is never passed over."""
    own = next((path for path in (home / POLICY_FILE, home / "policy.yml") if os.path.lexists(path)), None)
    path = own or DEMO / POLICY_FILE
    return read_policy(read_bytes(path), f"The home's {path.name}"), own is None


def stored_deals(home: Path | None, demo: bool) -> list[Stored]:
    """The home's own take the place of the demo bank's of the same name. With no home, only the demo bank's."""
    found = {}
    for root in filter(None, (DEMO if demo else None, home)):
        for path in sorted((root / DEALS_FOLDER).glob("[!.]*")):
            if path.suffix.lower() in (".yaml", ".yml", ".json") and path.is_file():
                about = path.stat()
                found[path.stem] = _stored(path, about.st_mtime_ns, about.st_size)
    return list(found.values())


@lru_cache(maxsize=4096)
def _stored(path: Path, *_version: int) -> Stored:
    try:
        deal = read_deal(read_bytes(path), f"The stored deal {path.name}")
    except Invalid as error:
        return Stored(path.stem, None, str(error))
    return Stored(path.stem, deal, synthetic=path.is_relative_to(DEMO))
