"""Saved packs, the webhook's notices, and papers with their ties."""

from alembic import op
from sqlalchemy import Column, Double, Integer, LargeBinary, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "packs",
        Column("id", Text, primary_key=True),
        Column("owner", Text, nullable=False, index=True),
        Column("body", Text, nullable=False),
    )
    op.create_table(
        "notices",
        Column("id", Text, primary_key=True),
        Column("body", Text, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("due", Double, index=True),
    )
    op.create_table("papers", Column("sha256", Text, primary_key=True), Column("content", LargeBinary, nullable=False))
    keys = (Column(name, Text, primary_key=True) for name in ("owner", "catalog", "anchor"))
    op.create_table("ties", *keys, Column("body", Text, nullable=False))
