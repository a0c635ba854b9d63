"""Registered webs, the calls that have effects, and fields stored compressed. Earlier entries stay as they are."""

from alembic import op
from sqlalchemy import Column, Integer, LargeBinary, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "webs",
        Column("name", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("body", Text, nullable=False),
    )
    op.create_table(
        "calls",
        Column("key", Text, primary_key=True),
        Column("run", Text, nullable=False, index=True),
        Column("body", Text, nullable=False),
    )
    op.create_table("removals", Column("run", Text, primary_key=True))
    op.add_column("entries", Column("packed", LargeBinary))
