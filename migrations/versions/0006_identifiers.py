"""The original fields of imported entries."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("documents", sa.Column("encoding", sa.Text))
    op.create_table(
        "originals",
        sa.Column("mention_id", ID, primary_key=True, autoincrement=False),
        sa.Column("source_id", ID, primary_key=True, autoincrement=False),
        sa.Column("format", sa.Text, nullable=False),
        sa.Column("fields", sa.LargeBinary, nullable=False),
    )
