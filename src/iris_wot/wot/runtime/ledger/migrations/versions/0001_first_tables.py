"""The first tables."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def _key(name: str) -> Column[str]:
    return Column(name, Text, primary_key=True)


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "runs",
        _key("id"),
        Column("request_key", Text),
        Column("created", Double, nullable=False),
        Column("cost", Double),
        *_texts("state", "requester", "conversation", "scope", "will", "body"),
    )
    op.create_index("runs_by_request", "runs", ["requester", "request_key"], unique=True)
    op.create_index("runs_by_requester", "runs", ["requester", "created"])
    op.create_index("runs_by_state", "runs", ["state", "created"])
    op.create_index("runs_by_conversation", "runs", ["conversation"])
    op.create_index("runs_by_age", "runs", ["created"])
    op.create_table(
        "entries",
        _key("run"),
        Column("visit", Integer, primary_key=True),
        Column("lap", Integer, nullable=False),
        Column("part", Integer),
        Column("stand_in", Text),
        *_texts("agent", "author", "plan", "token", "body"),
    )
    op.create_table("events", _key("run"), Column("number", Integer, primary_key=True), *_texts("type", "body"))
    op.create_table(
        "outbox",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        *_texts("run", "body"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_run", "outbox", ["run"])
    op.create_table("plans", _key("digest"), *_texts("body"))
    op.create_table("designs", _key("key"), *_texts("author", "xml"))
    op.create_table("publications", _key("run"), Column("bundle", LargeBinary, nullable=False))
    op.create_table("users", _key("name"), *_texts("body"))
    op.create_table("tokens", _key("sha256"), *_texts("name", "kind"), Column("expires", Double))
    op.create_index("ix_tokens_name", "tokens", ["name"])
