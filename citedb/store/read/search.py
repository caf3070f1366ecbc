"""Ranked full-text search, on FTS5 in SQLite and on a GIN index in PostgreSQL.

Both index words that were folded here, so they find the same papers and no typed text is ever query syntax.
"""

import re
from typing import Any

from sqlalchemy import Connection, column, func, literal_column, select, table

from citedb.records.text import words
from citedb.store.bulk import Query
from citedb.store.schema.core import Id
from citedb.store.schema.views import papers

search_index: Any = table(
    "search_index", column("rowid", Id), column("title"), column("names"), column("about"), column("words")
)
INDEX_ROWS = select(search_index.c.rowid, search_index.c.title, search_index.c.names, search_index.c.about)
_ROWS_TRIED = 5
_PLAIN = re.compile("[a-z]{1,40}")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_PLURAL = re.compile(r"s\b(?<=\w\w[^\Ws]s)")
_PLURAL_OF_Y = re.compile(r"ie(?<=\w\wie)s?\b")
_MOST_WORDS = 40
_LONGEST_WORD = 100
_LONGEST_TEXT = 20_000
_FAME = 10.0
"""A paper with this many citations gets half of the most that citations can add to its rank."""


def terms(text: str) -> str:
    """Folded, singular and separated by spaces. In scripts without spaces, each character is a word."""
    text = text[:_LONGEST_TEXT]
    found = " ".join(words(text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)))
    return _PLURAL.sub("", _PLURAL_OF_Y.sub("y", found) if "ie" in found else found)


def ranked(connection: Connection, text: str, *columns: Any) -> Query:
    """A query for the papers that have every word, best first. If none has, the words count as beginnings."""
    wanted = _wanted(text)
    matches, score = _matching(connection, wanted, as_prefixes=False)
    if wanted and connection.execute(select(search_index.c.rowid).where(matches).limit(1)).first() is None:
        matches, score = _matching(connection, wanted, as_prefixes=True)
    fame = papers.c.n_citations / (papers.c.n_citations + _FAME)
    query = select(*columns).join_from(search_index, papers, papers.c.id == search_index.c.rowid)
    return query.where(matches, papers.c.n_mentions > 0).order_by((score * (1 + fame)).desc(), papers.c.id)


def search(connection: Connection, text: str, limit: int | None = None) -> list[int]:
    return list(connection.scalars(ranked(connection, text, papers.c.id).limit(limit)))


def papers_with(connection: Connection, text: str) -> Query:
    return select(search_index.c.rowid).where(_matching(connection, _wanted(text), as_prefixes=False)[0])


def finds_its_rows(connection: Connection) -> bool:
    """Tries the first few and the last. Neither database lets a reader verify the whole index."""
    rowid = search_index.c.rowid
    for order in rowid, rowid.desc():
        for paper, *texts in connection.execute(INDEX_ROWS.order_by(order).limit(_ROWS_TRIED)).all():
            if wanted := list(filter(_PLAIN.fullmatch, " ".join(filter(None, texts)).split()))[:_MOST_WORDS]:
                matches, score = _matching(connection, wanted, as_prefixes=False)
                if connection.scalar(select(score).where(matches, rowid == paper)) is None:
                    return False
    return True


def _wanted(text: str) -> list[str]:
    return list(dict.fromkeys(word[:_LONGEST_WORD] for word in terms(text).split()))[:_MOST_WORDS]


def _matching(connection: Connection, wanted: list[str], as_prefixes: bool) -> tuple[Any, Any]:
    is_prefix = [as_prefixes and len(word) > 2 for word in wanted]
    if connection.dialect.name == "sqlite":
        query = " ".join(f'"{word}"{"*" * prefix}' for word, prefix in zip(wanted, is_prefix, strict=True))
        whole: Any = literal_column("search_index")
        return whole.op("MATCH")(query or '""'), -func.bm25(whole, 5.0, 2.0, 1.0)
    query = " & ".join(f"'{word}'{':*' * prefix}" for word, prefix in zip(wanted, is_prefix, strict=True))
    parsed = func.to_tsquery(literal_column("'simple'"), query)
    return search_index.c.words.op("@@")(parsed), func.ts_rank(search_index.c.words, parsed, 1)
