"""The spider's pages and OAI-PMH harvests."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "crawl_pages",
        sa.Column("url", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("sha256", sa.Text),
        sa.Column("ingest", sa.Boolean, nullable=False),
        sa.Column("etag", sa.Text),
        sa.Column("last_modified", sa.Text),
        sa.Column("lastmod", sa.Text, nullable=False),
        sa.Column("checked_on", sa.Text, nullable=False),
        sa.Column("unfinished", sa.Boolean, nullable=False),
        sa.Column("links", sa.Text, nullable=False),
    )
    op.create_table(
        "crawl_harvests",
        sa.Column("url", sa.Text, primary_key=True),
        sa.Column("since", sa.Text),
        sa.Column("began", sa.Text),
        sa.Column("token", sa.Text),
    )
    op.create_table(
        "crawl_replies",
        sa.Column("endpoint", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("sha256", sa.Text, nullable=False),
    )
    op.create_table(
        "crawl_records",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("identifier", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("deleted", sa.Boolean, nullable=False),
    )
