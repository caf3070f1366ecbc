"""Documents, mentions, papers, citations and curators' decisions."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")

VIEWS = {
    "papers": """
        SELECT id, type, title, authors, venue, year, volume, issue, pages, doi, work_id, n_mentions, n_citations,
               expected_citations, confidence, record
        FROM all_papers WHERE NOT removed""",
    "mentions": """
        SELECT id, document_id, external_id, kind, text, spans, paper_id, confidence, parse_confidence, record,
               citing_mention_id, list_id, state = 1 AS superseded
        FROM all_mentions
        WHERE state < 2 AND NOT removed AND paper_id NOT IN (SELECT id FROM all_papers WHERE removed)""",
    "citation_contexts": """
        SELECT DISTINCT citing.paper_id AS citing_id, cited.paper_id AS cited_id, contexts.page, contexts.text
        FROM contexts
        JOIN mentions AS cited ON cited.id = contexts.mention_id
        JOIN mentions AS citing ON citing.id = cited.citing_mention_id
        WHERE citing.paper_id <> cited.paper_id AND NOT cited.superseded""",
}


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("started_at", sa.Text, nullable=False),
        sa.Column("finished_at", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("report", sa.Text),
    )
    op.create_table(
        "documents",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("uri", sa.Text, nullable=False),
        sa.Column("sha256", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("paper_id", ID),
        sa.Column("format", sa.Text),
        sa.Column("superseded_by", ID),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("forced", sa.Boolean, nullable=False),
        sa.Column("extractor", sa.Text),
        sa.Column("resolver", sa.Text),
    )
    op.create_index("documents_by_paper", "documents", ["paper_id"])
    op.create_index("documents_by_sha256", "documents", ["sha256"])
    op.create_index("documents_by_successor", "documents", ["superseded_by"])
    op.create_index("documents_by_uri", "documents", ["uri"], postgresql_using="hash")
    op.create_table(
        "problems",
        sa.Column("document_id", ID, nullable=False),
        sa.Column("line", sa.BigInteger, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
    )
    op.create_index("problems_by_document", "problems", ["document_id"])
    op.create_table(
        "locations",
        sa.Column("uri", sa.Text, nullable=False),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("stamp", sa.Text),
    )
    op.create_index("locations_by_uri", "locations", ["uri"], postgresql_using="hash")
    op.create_table(
        "lists",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_index("lists_by_document", "lists", ["document_id"])
    op.create_table(
        "all_mentions",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("document_id", ID, nullable=False),
        sa.Column("citing_mention_id", ID),
        sa.Column("list_id", ID),
        sa.Column("paper_id", ID, nullable=False),
        sa.Column("state", sa.SmallInteger, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("exemplar", sa.Boolean, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("parse_confidence", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("external_id", sa.Text),
        sa.Column("text", sa.Text),
        sa.Column("spans", sa.Text),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("inherited", sa.Text),
    )
    op.create_index("mentions_by_citing_mention", "all_mentions", ["citing_mention_id"])
    op.create_index("mentions_by_document", "all_mentions", ["document_id"])
    op.create_index("mentions_by_external_id", "all_mentions", ["external_id"], postgresql_using="hash")
    op.create_index("mentions_by_list", "all_mentions", ["list_id"])
    op.create_index("mentions_by_paper", "all_mentions", ["paper_id", "exemplar", "state", "removed"])
    op.create_table(
        "contexts",
        sa.Column("mention_id", ID, nullable=False),
        sa.Column("page", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("contexts_by_mention", "contexts", ["mention_id"])
    op.create_table(
        "all_papers",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("work_id", ID, nullable=False),
        sa.Column("n_mentions", sa.Integer, nullable=False),
        sa.Column("n_citations", sa.Integer, nullable=False),
        sa.Column("expected_citations", sa.Double, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("year", sa.Integer),
        sa.Column("type", sa.Text),
        sa.Column("title", sa.Text),
        sa.Column("authors", sa.Text),
        sa.Column("venue", sa.Text),
        sa.Column("volume", sa.Text),
        sa.Column("issue", sa.Text),
        sa.Column("pages", sa.Text),
        sa.Column("doi", sa.Text),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_index("papers_by_citations", "all_papers", ["n_citations"])
    op.create_index("papers_by_doi", "all_papers", ["doi"], postgresql_using="hash")
    op.create_index("papers_by_work", "all_papers", ["work_id"])
    op.create_index(
        "removed_papers", "all_papers", ["id"], sqlite_where=sa.text("removed"), postgresql_where=sa.text("removed")
    )
    op.create_table(
        "paper_redirects",
        sa.Column("old_id", ID, primary_key=True, autoincrement=False),
        sa.Column("new_id", ID, nullable=False),
        sa.Column("mention_id", ID, nullable=False),
    )
    op.create_index("redirects_by_target", "paper_redirects", ["new_id"])
    op.create_table(
        "paper_versions",
        sa.Column("first_id", ID, primary_key=True, autoincrement=False),
        sa.Column("second_id", ID, primary_key=True, autoincrement=False),
    )
    op.create_index("versions_by_second", "paper_versions", ["second_id"])
    op.create_table(
        "citations",
        sa.Column("citing_id", ID),
        sa.Column("list_id", ID),
        sa.Column("cited_id", ID, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("is_self", sa.Boolean, nullable=False),
    )
    op.create_index("citations_by_cited", "citations", ["cited_id", "citing_id", "confidence"])
    op.create_index("citations_by_citing", "citations", ["citing_id"])
    op.create_index("citations_by_list", "citations", ["list_id"])
    op.create_table(
        "canopy_keys",
        sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("paper_id", ID, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "doubts",
        sa.Column("first_id", ID, primary_key=True, autoincrement=False),
        sa.Column("second_id", ID, primary_key=True, autoincrement=False),
        sa.Column("probability", sa.Double, nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("detail", sa.Text),
        sa.Column("made_at", sa.Text, nullable=False),
        sa.Column("undone_at", sa.Text),
    )
    op.create_table(
        "decision_mentions",
        sa.Column("decision_id", ID, primary_key=True, autoincrement=False),
        sa.Column("mention_id", ID, primary_key=True, autoincrement=False),
        sa.Column("side", sa.SmallInteger, nullable=False),
    )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
