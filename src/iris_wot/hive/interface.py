"""What a web declares to the hive. The hive asks nothing else of one, and the defaults are what a user's web gets."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from sqlalchemy import Connection

from iris_wot.errors import Invalid
from iris_wot.hive import attachments, findings, laps
from iris_wot.hive.bundle.evidence import Evidence
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.requests import Decision, RunRequest
from iris_wot.hive.users import User
from iris_wot.home import Home
from iris_wot.wot.architect.brief import Web
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, Within

R = TypeVar("R", bound=RunRequest)


class Context(Protocol):
    """As much of the hive as a web may use."""

    home: Home
    ledger: Ledger
    services: Mapping[str, Any]
    data_changed: asyncio.Event
    """A web sets it once it has taken in new data."""


@dataclass(frozen=True)
class Revision:
    """What a run that a person sends back starts from."""

    inputs: dict[str, Any]
    notes: tuple[str, ...]
    """Those of the earlier notes that still count."""
    record: Mapping[str, Any] = field(default_factory=dict)
    """Facts to keep with the decision. With a `place`, the note is for that place alone."""
    within: Within | None = None
    """Set where it moves to other data. It holds of the earlier data too, since the earlier laps stay."""


class WebInterface(ABC, Generic[R]):
    document_fields: frozenset[str] = frozenset()
    """Fields that only carry the document. It is served by itself, so views and bundles leave them out of the bag."""
    evidence: Evidence = Evidence()

    @abstractmethod
    async def accept(self, hive: Context, user: User, request: R, run: Run, earlier: Run | None) -> Run:
        """The run with its will and inputs. `earlier` is the ended run that it follows, which the user may see."""

    async def within(self, hive: Context, run: Run) -> Within:
        """Where the data of a run's scope lies. Someone whose scope covers all of that covers the run."""
        return {}

    def sees(self, user: User, run: Run) -> bool:
        """It may be narrower than this, and never wider."""
        return run.requester == user.name or (user.oversees and user.covers(run.scope, run.within))

    async def findings(self, hive: Context, user: User, run: Run) -> list[dict[str, Any]]:
        """The warnings to waive on publishing, each with its `issue`."""
        return await hive.ledger.read(findings.of_run, run)

    async def revision(self, hive: Context, user: User, run: Run, decision: Decision) -> Revision:
        if decision.refresh:
            raise Invalid("This web declares no data, so there is nothing to refresh.")
        if decision.place is not None:
            raise Invalid("This web's result has no place to revise by itself. Revise all of it, with a note.")
        return Revision(run.inputs, run.notes)

    def alerts(self, connection: Connection, run: Run) -> list[str]:
        """The types of event that the webhook tells of a result that waits, beside its waiting."""
        return []

    def quotes(self, run: Run) -> set[str]:
        """Other runs that it rests on. Retention keeps them as long as this one."""
        return set()

    def files(self, run: Run) -> set[str]:
        """The hashes of the files that came with it. Retention keeps a file as long as any run that names it."""
        return set(run.files)

    def kept(self, connection: Connection) -> set[str]:
        """Runs that retention must leave, however old they are."""
        return set()

    def laps(self, connection: Connection, run: Run) -> list[dict[str, Any]]:
        """Each lap's result, with its diff from the one before."""
        return laps.laps(connection, run)

    async def fork_inputs(self, hive: Context, user: User, run: Run) -> dict[str, Any]:
        """What a fork gets beside the run's inputs. It raises where this user, who sees the run, may not fork it."""
        return {}

    async def request_of(self, hive: Context, run: Run, find: Callable[[str], Awaitable[Run]]) -> dict[str, Any]:
        """How a case of `iris eval` asks for this run. `find` gives another run, if the user may see it."""
        contents = {sha256: await hive.ledger.read(reading.file, sha256) for sha256 in run.files}
        return {"web": run.web, "question": run.will, "inputs": attachments.attach(run.inputs, contents)}

    def expectation(self, plan: Plan, bag: Mapping[str, Any]) -> dict[str, Any]:
        """What such a case expects of a result."""
        reviewed = (member.reviews.field for member in plan.members.values() if member.reviews)
        return {"fields": {name: bag[name] for name in (*plan.design.goal, *reviewed) if name in bag}}


@dataclass(frozen=True)
class Footing:
    """The built-in web by import paths, so that its processes can start before the server has loaded it."""

    web: str
    """Makes the `BuiltInWeb`, given the settings."""
    services: Mapping[str, str]
    """By name, each one's class. It is made in the process that owns ClickHouse, given `connect`."""
    index_tables: tuple[str, ...]
    """Its ClickHouse tables that name others. A backup copies them first."""
    warming: str
    """Called in the first host, before any run."""


class BuiltInWeb(WebInterface[R]):
    """The web that comes with IRIS. It has one version, and its code runs in the server too."""

    @abstractmethod
    async def load(self) -> Web:
        """Its brief and members."""

    async def start(self, hive: Context) -> None:
        """Called once when the server starts, before any run goes on."""
