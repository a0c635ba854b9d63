"""What lists of runs are searched and ordered by. The server fills both in for earlier runs when it starts."""

from alembic import op
from sqlalchemy import Column, Double, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("runs", Column("words", Text))
    op.add_column("runs", Column("updated", Double))
    op.create_index("runs_by_change", "runs", ["state", "updated"])
