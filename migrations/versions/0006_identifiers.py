"""What databases add to a record: identifiers, keywords, types, counts and cited ids. And entries' original fields."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")

DESCRIPTORS = {
    "identifiers": ("scheme", "value"),
    "cited_ids": ("scheme", "value"),
    "paper_keywords": ("keyword", "kind"),
    "publication_types": ("type",),
}
VIEWS = {
    "papers": """
        SELECT id, type, title, authors, venue, year, volume, issue, pages, doi, work_id, n_mentions, n_citations,
               expected_citations, confidence, record, times_cited
        FROM all_papers WHERE NOT removed""",
    "wanted_papers": """
        SELECT * FROM papers
        WHERE n_citations > 0 AND NOT EXISTS (
            SELECT 1 FROM all_papers AS version JOIN documents ON documents.paper_id = version.id
            WHERE version.work_id = papers.work_id)""",
}


def upgrade() -> None:
    op.add_column("documents", sa.Column("encoding", sa.Text))
    op.create_table(
        "originals",
        *(sa.Column(name, ID, primary_key=True, autoincrement=False) for name in ("mention_id", "source_id")),
        sa.Column("format", sa.Text, nullable=False),
        sa.Column("fields", sa.LargeBinary, nullable=False),
    )
    for table, names in DESCRIPTORS.items():
        paper = sa.Column("paper_id", ID, primary_key=True, autoincrement=False)
        texts = (sa.Column(name, sa.Text, primary_key=True) for name in names)
        op.create_table(table, paper, *texts, sqlite_with_rowid=False)
        if "value" in names:
            op.create_index(f"{table}_by_value", table, ["value", "scheme"])
    is_own = sa.text("kind <> 'reference'")
    op.create_index("own_mentions", "all_mentions", ["paper_id"], sqlite_where=is_own, postgresql_where=is_own)

    op.add_column("all_papers", sa.Column("times_cited", sa.Integer))
    for name, query in VIEWS.items():
        if op.get_bind().dialect.name == "sqlite":
            op.execute(f"DROP VIEW IF EXISTS {name}")
            op.execute(f"CREATE VIEW {name} AS {query}")
        else:
            op.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")

    # Also a file that was taken for a paper or a list may be an export in a format that had no reader.
    op.execute(
        """UPDATE documents SET extractor = 'readers 1'
           WHERE status <> 'failed' AND format IS NOT NULL
               OR status IN ('paper', 'list', 'not_paper') AND lower(uri) NOT LIKE '%.pdf' AND uri NOT LIKE 'http%'"""
    )
