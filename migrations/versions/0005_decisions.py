"""What lets any decision be undone exactly."""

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
    _entities()


def _entities() -> None:
    op.add_column("entities", sa.Column("corrected_qualifier", sa.Text))
    op.add_column("entities", sa.Column("model_papers", sa.Integer))
    moves = [("all_authorships", "moved_from"), ("entity_names", "moved_from")]
    for table, column in moves:
        op.add_column(table, sa.Column(column, ID))
    for table, column in (("entities", "merged_into"), ("entities", "corrected_name"), *moves):
        is_set = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"{table}_by_{column}", table, [column], sqlite_where=is_set, postgresql_where=is_set)
    op.create_table(
        "entity_joins",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("gone_id", ID, nullable=False),
        sa.Column("heir_id", ID, nullable=False),
        sa.Column("after_decision", ID, nullable=False),
        sa.Column("annuls", sa.Boolean, nullable=False),
    )
    op.create_index("joins_by_gone", "entity_joins", ["gone_id"])
    op.execute("INSERT INTO entity_joins SELECT id, id, merged_into, 0, false FROM entities WHERE merged_into > 0")
    op.create_table(
        "former_bylines",
        sa.Column("paper_id", ID, primary_key=True, autoincrement=False),
        sa.Column("bylines", sa.Text, nullable=False),
        sa.Column("is_decided", sa.Boolean, nullable=False),
    )
    for name, query in VIEWS.items():
        op.execute(f"DROP VIEW {name}")
        op.execute(f"CREATE VIEW {name} AS {query}")
