"""The ledger's tables. Every `body` is plain JSON. No row of a run's history ever changes."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text

#: The newest migration. A change to these tables, or to what a `body` means, comes with the next.
REVISION = "0004"

metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("requester", Text, nullable=False),
    Column("request_key", Text),
    Column("conversation", Text, nullable=False),
    Column("will", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("cost", Double),
    Column("body", Text, nullable=False),
    Column("words", Text),
    Column("updated", Double),
    Index("runs_by_change", "state", "updated"),
    Index("runs_by_request", "requester", "request_key", unique=True),
    Index("runs_by_requester", "requester", "created"),
    Index("runs_by_state", "state", "created"),
    Index("runs_by_conversation", "conversation"),
    Index("runs_by_age", "created"),
)

entries = Table(
    "entries",
    metadata,
    Column("run", Text, primary_key=True),
    Column("visit", Integer, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("lap", Integer, nullable=False),
    Column("part", Integer),
    Column("author", Text, nullable=False),
    Column("stand_in", Text),
    Column("plan", Text, nullable=False),
    Column("token", Text, nullable=False),
    Column("body", Text, nullable=False),
    # A long body is here instead, compressed with zlib.
    Column("packed", LargeBinary),
)

events = Table(
    "events",
    metadata,
    Column("run", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("type", Text, nullable=False),
    Column("body", Text, nullable=False),
)

#: Spans that are committed, and not yet in ClickHouse.
outbox = Table(
    "outbox",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("run", Text, nullable=False, index=True),
    Column("body", Text, nullable=False),
    sqlite_autoincrement=True,
)

plans = Table(
    "plans",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

designs = Table(
    "designs",
    metadata,
    Column("key", Text, primary_key=True),
    Column("author", Text, nullable=False),
    Column("xml", Text, nullable=False),
)

publications = Table(
    "publications",
    metadata,
    Column("run", Text, primary_key=True),
    Column("bundle", LargeBinary, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("name", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("expires", Double),
)

#: Requests that their owners keep, to run again.
packs = Table(
    "packs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("body", Text, nullable=False),
)

#: What the webhook has to tell. One that is delivered or given up has no `due`, and stays so that it is told once.
notices = Table(
    "notices",
    metadata,
    Column("id", Text, primary_key=True),
    Column("body", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due", Double, index=True),
)

#: The versions of each registered web, from 1.
webs = Table(
    "webs",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("body", Text, nullable=False),
)

#: Each effect that a tool has begun, with its result once it has one. A row outlives its run, or it could happen again.
calls = Table(
    "calls",
    metadata,
    Column("key", Text, primary_key=True),
    Column("run", Text, nullable=False, index=True),
    Column("body", Text, nullable=False),
)

#: Runs that retention has removed, until their spans are gone too.
removals = Table("removals", metadata, Column("run", Text, primary_key=True))

#: Files that came with a request, and snapshots of webs' code, each kept once.
papers = Table(
    "papers",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

#: What each user has said of a paper's numbers, for its next edition.
ties = Table(
    "ties",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("catalog", Text, primary_key=True),
    Column("anchor", Text, primary_key=True),
    Column("body", Text, nullable=False),
)
