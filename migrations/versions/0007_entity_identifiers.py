"""Identifiers of people, venues and institutions, and one code and name for each country."""

import sqlalchemy as sa
from alembic import op

from citedb.records.countries import country_code, country_names

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")

NAME, CODE = "coalesce(corrected_name, name) AS name", "coalesce(corrected_qualifier, qualifier)"
COUNTRY = f"(SELECT country FROM country_names WHERE code = {CODE}) AS country"
TOTALS, SHOWN = "n_papers, n_citations, expected_citations", "FROM entities WHERE n_papers > 0 AND kind ="
IS_SHOWN = "entity_id = entities.id AND is_decided = (model_papers IS NOT NULL)"


def _first(scheme: str) -> str:
    return f"(SELECT min(value) FROM held_identifiers WHERE {IS_SHOWN} AND scheme = '{scheme}') AS {scheme}"


VIEWS = {
    "people": f"SELECT id, {NAME}, {TOTALS}, {_first('orcid')} {SHOWN} 'person'",
    "venues": f"SELECT id, {NAME}, {TOTALS}, {_first('issn')} {SHOWN} 'venue'",
    "institutions": f"""
        SELECT id, {NAME}, {COUNTRY}, {TOTALS}, nullif({CODE}, '') AS country_code, {_first("ror")}
        {SHOWN} 'institution'""",
    "affiliations": f"""
        SELECT DISTINCT uses.paper_id, authorships.position, person_id, entities.public_id AS institution_id,
            coalesce(nullif(names.qualifier, ''), (SELECT nullif({CODE}, '') FROM entities AS shown
                WHERE shown.id = entities.public_id)) AS country_code
        FROM name_uses AS uses
        JOIN entity_names AS names ON names.id = uses.name_id
        JOIN entities ON entities.id = names.entity_id AND NOT entities.removed
        LEFT JOIN authorships ON authorships.paper_id = uses.paper_id AND authorships.position = uses.position
        WHERE uses.position <> 0""",
    "entity_identifiers": f"""
        SELECT kind, entity_id, scheme, value FROM held_identifiers JOIN entities ON {IS_SHOWN} WHERE n_papers > 0""",
}


def upgrade() -> None:
    op.create_table(
        "held_identifiers",
        sa.Column("entity_id", ID, primary_key=True, autoincrement=False),
        sa.Column("is_decided", sa.Boolean, primary_key=True),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("scheme", "value")),
        sqlite_with_rowid=False,
    )
    op.create_index("held_identifiers_by_value", "held_identifiers", ["value"])
    op.add_column("all_authorships", sa.Column("identifiers", sa.Text))
    op.add_column("entity_names", sa.Column("identifiers", sa.Text))
    op.add_column("entity_names", sa.Column("aliases", sa.Text))
    _countries()
    for name, query in VIEWS.items():
        if op.get_bind().dialect.name == "sqlite":
            op.execute(f"DROP VIEW IF EXISTS {name}")
            op.execute(f"CREATE VIEW {name} AS {query}")
        else:
            op.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")


def _countries() -> None:
    """They were stored as each address had them."""
    columns = sa.Column("code", sa.Text, primary_key=True), sa.Column("country", sa.Text, nullable=False)
    names = op.create_table("country_names", *columns, sqlite_with_rowid=False)
    op.bulk_insert(names, [{"code": code, "country": name} for code, name in country_names().items()])
    connection = op.get_bind()
    for table, column in ("entities", "qualifier"), ("entities", "corrected_qualifier"), ("entity_names", "qualifier"):
        written = sa.text(f"SELECT id, {column} FROM {table} WHERE kind = 'institution' AND {column} <> ''")
        if codes := [{"id": i, "code": country_code(text)} for i, text in connection.execute(written)]:
            connection.execute(sa.text(f"UPDATE {table} SET {column} = :code WHERE id = :id"), codes)
