"""Saved packs, and the webhook's notices."""

from alembic import op
from sqlalchemy import Column, Double, Integer, Text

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
