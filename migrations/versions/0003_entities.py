"""People, venues, institutions and grants."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")

NAME = "coalesce(corrected_name, name)"
SHOWN = "n_papers, n_citations, expected_citations FROM entities WHERE n_papers > 0 AND kind ="
USES = """
    FROM name_uses AS uses
    JOIN entity_names AS names ON names.id = uses.name_id
    JOIN entities ON entities.id = names.entity_id AND NOT entities.removed"""

VIEWS = {
    "people": f"SELECT id, {NAME} AS name, {SHOWN} 'person'",
    "venues": f"SELECT id, {NAME} AS name, {SHOWN} 'venue'",
    "institutions": f"SELECT id, {NAME} AS name, nullif(qualifier, '') AS country, {SHOWN} 'institution'",
    "grants": f"SELECT id, qualifier AS funder, {NAME} AS award, {SHOWN} 'grant'",
    "authorships": """
        SELECT paper_id, position, entities.public_id AS person_id, all_authorships.name
        FROM all_authorships JOIN entities ON entities.id = entity_id AND NOT entities.removed""",
    "paper_venues": f"SELECT paper_id, public_id AS venue_id {USES} WHERE names.kind = 'venue'",
    "affiliations": f"""
        SELECT DISTINCT uses.paper_id, authorships.position, person_id, public_id AS institution_id {USES}
        LEFT JOIN authorships ON authorships.paper_id = uses.paper_id AND authorships.position = uses.position
        WHERE uses.position <> 0""",
    "paper_funders": f"""
        SELECT DISTINCT paper_id, public_id AS institution_id {USES}
        WHERE names.kind = 'institution' AND position = 0""",
    "paper_grants": f"SELECT DISTINCT paper_id, public_id AS grant_id {USES} WHERE names.kind = 'grant'",
    "entity_redirects": "SELECT kind, id AS old_id, public_id AS new_id FROM entities WHERE public_id <> id",
}


def upgrade() -> None:
    op.create_table(
        "entities",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("merged_into", ID),
        sa.Column("public_id", ID, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("n_papers", sa.Integer, nullable=False),
        sa.Column("n_citations", sa.Integer, nullable=False),
        sa.Column("expected_citations", sa.Double, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("corrected_name", sa.Text),
        sa.Column("compared_name", sa.Text, nullable=False),
        sa.Column("qualifier", sa.Text, nullable=False),
        sa.Column("block", sa.BigInteger),
        sa.Column("profile", sa.LargeBinary),
    )
    op.create_index("entities_by_block", "entities", ["block"])
    op.create_index("entities_by_public_id", "entities", ["public_id"])
    op.create_index(
        "grant_by_citations",
        "entities",
        ["n_citations"],
        sqlite_where=sa.text("kind = 'grant'"),
        postgresql_where=sa.text("kind = 'grant'"),
    )
    op.create_index(
        "institution_by_citations",
        "entities",
        ["n_citations"],
        sqlite_where=sa.text("kind = 'institution'"),
        postgresql_where=sa.text("kind = 'institution'"),
    )
    op.create_index(
        "person_by_citations",
        "entities",
        ["n_citations"],
        sqlite_where=sa.text("kind = 'person'"),
        postgresql_where=sa.text("kind = 'person'"),
    )
    op.create_index(
        "venue_by_citations",
        "entities",
        ["n_citations"],
        sqlite_where=sa.text("kind = 'venue'"),
        postgresql_where=sa.text("kind = 'venue'"),
    )
    op.create_table(
        "all_authorships",
        sa.Column("paper_id", ID, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("entity_id", ID, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("authorships_by_entity", "all_authorships", ["entity_id"])
    op.create_table(
        "entity_names",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("qualifier", sa.Text, nullable=False),
        sa.Column("entity_id", ID, nullable=False),
    )
    op.create_index("names_by_entity", "entity_names", ["entity_id"])
    op.create_index("names_by_name", "entity_names", ["name"], postgresql_using="hash")
    op.create_table(
        "name_uses",
        sa.Column("paper_id", ID, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name_id", ID, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_index("uses_by_name", "name_uses", ["name_id"])
    op.create_table(
        "entity_keys",
        sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("entity_id", ID, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
