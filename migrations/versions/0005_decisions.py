"""Sources whose entries have identities, and decisions that can be undone exactly."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")

NAME, QUALIFIER = "coalesce(corrected_name, name)", "coalesce(corrected_qualifier, qualifier)"
SHOWN = "n_papers, n_citations, expected_citations FROM entities WHERE n_papers > 0 AND kind ="
VIEWS = {
    "institutions": f"SELECT id, {NAME} AS name, nullif({QUALIFIER}, '') AS country, {SHOWN} 'institution'",
    "grants": f"SELECT id, {QUALIFIER} AS funder, {NAME} AS award, {SHOWN} 'grant'",
}


def upgrade() -> None:
    _sources()
    _clusters()
    _decisions()
    _entities()
    op.create_table("facts", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False))
    op.execute("INSERT INTO facts SELECT 'upgrade', '0004' WHERE EXISTS (SELECT 1 FROM all_mentions)")


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, ID, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _partial_index(name: str, table: str, column: str, condition: str) -> None:
    op.create_index(name, table, [column], sqlite_where=sa.text(condition), postgresql_where=sa.text(condition))


def _sources() -> None:
    op.add_column("documents", sa.Column("source_id", ID))
    op.add_column("documents", sa.Column("continues", sa.Boolean))
    op.add_column("documents", sa.Column("limits", sa.Text))
    op.create_index("documents_by_source", "documents", ["source_id"])
    op.add_column("locations", sa.Column("archive", sa.Text))
    op.create_index("locations_by_archive", "locations", ["archive"], postgresql_using="hash")
    op.create_table("sources", _key("id"), sa.Column("uri", sa.Text))
    op.create_index("sources_by_uri", "sources", ["uri"], postgresql_using="hash")
    mark = sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False)
    op.create_table("source_marks", mark, _key("source_id"), sqlite_with_rowid=False)
    identity = (
        _required("identity", sa.BigInteger),
        _required("is_accession", sa.Boolean),
        _required("digest", sa.BigInteger),
    )
    held = _key("source_id"), _key("mention_id"), _required("document_id", ID)
    op.create_table("holdings", *held, *identity, sqlite_with_rowid=False)
    op.create_index("holdings_by_identity", "holdings", ["identity"])
    op.create_index("holdings_by_mention", "holdings", ["mention_id"])
    for statement in (
        """UPDATE documents SET source_id = coalesce(superseded_by, id), continues = true
           WHERE status IN ('bibliography', 'list') OR superseded_by IS NOT NULL""",
        # Of several sources that have had one path, the one whose content was last seen there lives there.
        """INSERT INTO sources SELECT id, (
               SELECT min(uri) FROM locations
               WHERE locations.uri = documents.uri AND locations.sha256 = documents.sha256)
           FROM documents WHERE source_id = id""",
        """INSERT INTO holdings SELECT source_id, all_mentions.id, document_id, 0, false, 0
           FROM all_mentions JOIN documents ON documents.id = document_id
           WHERE source_id IS NOT NULL AND citing_mention_id IS NULL AND state < 2
               AND (kind = 'record' OR list_id IS NULL)""",
        # Each archive is opened once more, which notes its members and tries again those that failed.
        "DELETE FROM locations WHERE sha256 IN (SELECT sha256 FROM documents WHERE status = 'archive')",
        # Likewise each web page, in which the spider now finds more.
        """UPDATE crawl_pages SET etag = NULL, last_modified = NULL, lastmod = ''
           WHERE kind IN ('page', 'article', 'other')""",
    ):
        op.execute(statement)


def _clusters() -> None:
    op.add_column("all_mentions", sa.Column("cluster_id", ID))
    _partial_index("mentions_by_cluster", "all_mentions", "cluster_id", "cluster_id IS NOT NULL")
    _partial_index("removed_mentions", "all_mentions", "id", "removed")
    models_own = _required("n_mentions", sa.Integer), _required("confidence", sa.Double), _required("record", sa.Text)
    op.create_table("overruled_clusters", _key("id"), *models_own)
    op.rename_table("paper_redirects", "cluster_redirects")
    op.create_table("paper_redirects", _key("old_id"), _required("new_id", ID))
    op.create_index("paper_redirects_by_target", "paper_redirects", ["new_id"])
    op.execute("INSERT INTO paper_redirects SELECT old_id, new_id FROM cluster_redirects")


def _decisions() -> None:
    """Those on papers are completed by the first run that writes, since that takes the models."""
    connection = op.get_bind()
    watermark = connection.scalar(sa.text("SELECT max(id) FROM all_mentions"))
    latest = "SELECT coalesce(superseded_by, id) FROM documents WHERE id = :id"
    versions = sa.text(f"SELECT id FROM documents WHERE coalesce(superseded_by, id) = ({latest}) ORDER BY id")
    made = connection.execute(sa.text("SELECT id, action, subject, description, detail FROM decisions"))
    for number, action, subject, description, stored in made.all():
        old = json.loads(stored or "null")
        names = re.findall(r"(?:paper|mention|document) ([md]?\d+)", description.partition(":")[0])
        detail: dict[str, Any] = {"named": names, "watermark": watermark}
        if subject == "document":
            detail["documents"] = list(connection.scalars(versions, {"id": old}))
        elif subject == "paper":
            detail |= {"ids": [], "fields": old} if action == "correct" else {"ids": []}
        elif subject != "mention":
            papers = re.findall(r"\d+", description.partition(", for papers ")[2]) if action == "split" else []
            detail = {"named": [f"{subject}:{i}" for i in old["ids"]] + papers} | old
        change = sa.text("UPDATE decisions SET detail = :detail WHERE id = :id")
        connection.execute(change, {"detail": json.dumps(detail), "id": number})


def _entities() -> None:
    op.add_column("entities", sa.Column("corrected_qualifier", sa.Text))
    op.add_column("entities", sa.Column("model_papers", sa.Integer))
    moves = [("all_authorships", "moved_from"), ("entity_names", "moved_from")]
    for table, column in moves:
        op.add_column(table, sa.Column(column, ID))
    for table, column in (("entities", "merged_into"), ("entities", "corrected_name"), *moves):
        _partial_index(f"{table}_by_{column}", table, column, f"{column} IS NOT NULL")
    op.create_table(
        "entity_joins",
        _key("id"),
        sa.Column("gone_id", ID, nullable=False),
        sa.Column("heir_id", ID, nullable=False),
        sa.Column("after_decision", ID, nullable=False),
        sa.Column("annuls", sa.Boolean, nullable=False),
    )
    op.create_index("joins_by_gone", "entity_joins", ["gone_id"])
    op.execute("INSERT INTO entity_joins SELECT id, id, merged_into, 0, false FROM entities WHERE merged_into > 0")
    op.create_table(
        "former_bylines",
        _key("paper_id"),
        sa.Column("bylines", sa.Text, nullable=False),
        sa.Column("is_decided", sa.Boolean, nullable=False),
    )
    for name, query in VIEWS.items():
        op.execute(f"DROP VIEW {name}")
        op.execute(f"CREATE VIEW {name} AS {query}")
