"""Keeps the identifiers, keywords, publication types and cited ids of papers in line with their records."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, select

from citedb.store.bulk import among, insert_rows
from citedb.store.read.descriptors import SAME_ID, TABLES, Rows, differences
from citedb.store.schema.core import cited_ids, identifiers


def describe_papers(connection: Connection, paper_ids: Collection[int] | None = None) -> tuple[set[int], set[int]]:
    """These, or all. Gives the papers whose cited ids changed, and those that gained or lost one that is cited."""
    citing, cited = set(), set()
    for missing, excess in differences(connection, paper_ids):
        citing |= {row[0] for row in missing[cited_ids] | excess[cited_ids]}
        cited |= _cited_among(connection, excess, citing)
        for table in TABLES:
            if names := excess[table] and table.c.keys():
                one_row = delete(table).where(*(column == bindparam(column.name) for column in table.c))
                connection.execute(one_row, [dict(zip(names, row, strict=True)) for row in excess[table]])
            insert_rows(connection, table, table.c.keys(), sorted(missing[table]))
        cited |= _cited_among(connection, missing, citing)
    return citing, cited


def _cited_among(connection: Connection, rows: Rows, but_by: set[int]) -> set[int]:
    """Those with a row of `identifiers` here that some paper cites by id."""
    if not (papers := {row[0] for row in rows[identifiers]}):
        return set()
    pairs = select(cited_ids.c.paper_id, identifiers.c.paper_id).where(SAME_ID, among(identifiers.c.paper_id, papers))
    return {cited for citing, cited in connection.execute(pairs) if citing not in but_by}
