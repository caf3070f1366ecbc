"""Papers, mentions and documents as text."""

from collections.abc import Sequence
from textwrap import shorten
from typing import TYPE_CHECKING

from citedb.mining.question import first_author, title_or_place
from citedb.records.display import field_rows, mention_text
from citedb.store.read.details import Details
from citedb.store.read.entities import KINDS

from .output import counted, print_rows, say

if TYPE_CHECKING:
    from citedb.mining.duplicates import Duplicate

_SUPPORTERS_NAMED = 6


def print_papers(papers: Sequence[Details]) -> None:
    rows = ((p["id"], p["n_citations"], p["year"], first_author(p["authors"]), title_or_place(p)) for p in papers)
    print_rows(("id", "cited", "year", "authors", "title"), rows)


def print_details(found: Details) -> None:
    {"paper": _print_paper, "mention": _print_mention, "document": _print_document}.get(found["is"], _print_entity)(
        found
    )


def _print_paper(paper: Details) -> None:
    counts = counted(paper["n_mentions"], "mention"), counted(paper["n_citations"], "citation")
    say(f"Paper {paper['id']}: {', '.join(counts)}, confidence {paper['confidence']:.2f}\n")
    fields = (row for row in field_rows(paper["record"]) if row[0] != "other-ids")
    rows = ((field, _supporters(paper["support"].get(field, [])), text) for field, text in fields)
    print_rows(("field", "supported by", "value"), rows)
    if paper["identifiers"]:
        say("\nIdentifiers:")
        print_rows(("scheme", "value"), ((scheme, "; ".join(own)) for scheme, own in paper["identifiers"].items()))
    for kind, (view, _) in KINDS.items():
        if paper[view.name]:
            say(f"\n{view.name.title()}: {'; '.join(_entity_text(kind, entity) for entity in paper[view.name])}")
    say(f"\n{_heading('Mentions', paper['mentions'], paper['n_mentions'])}")
    _print_mentions(paper["mentions"])
    for heading, key, total in (
        ("Other versions", "versions", 0),
        ("Cited by", "cited_by", paper["n_citations"]),
        ("References", "references", paper["n_references"]),
    ):
        if paper[key]:
            say(f"\n{_heading(heading, paper[key], total)}")
            print_papers(paper[key])


def _heading(name: str, listed: Sequence[Details], total: int) -> str:
    return f"{name} ({len(listed):,} of {total:,}):" if total > len(listed) else f"{name}:"


def _supporters(mentions: Sequence[int]) -> str:
    more = len(mentions) - _SUPPORTERS_NAMED
    return " ".join(f"m{mention}" for mention in mentions[:_SUPPORTERS_NAMED]) + (f" +{more}" if more > 0 else "")


def _print_mentions(mentions: Sequence[Details]) -> None:
    rows = (
        (
            f"m{m['id']}",
            "superseded" if m["superseded"] else m["kind"],
            f"d{m['document_id']}",
            m["confidence"],
            mention_text(m),
        )
        for m in mentions
    )
    print_rows(("id", "kind", "in", "confidence", "text"), rows)


def _print_mention(mention: Details) -> None:
    say(f"Mention m{mention['id']}: a {mention['kind']} in d{mention['document_id']} ({mention['uri']})")
    superseded = ", superseded" if mention["superseded"] else ""
    say(f"Of paper {mention['paper_id']}, confidence {mention['confidence']:.2f}{superseded}")
    say(f"\n{shorten(mention_text(mention), 2000)}\n")
    print_rows(("field", "value"), field_rows(mention["record"]))


def _print_document(document: Details) -> None:
    say(f"Document d{document['id']}: {document['uri']}\n")
    shown = ("status", "reason", "format", "sha256", "paper_id", "superseded_by", "removed")
    print_rows(("field", "value"), ((name, str(document[name])) for name in shown if document[name]))
    if document["problems"]:
        say("\nEntries that could not be read:")
        print_rows(("line", "cause"), ((problem["line"], problem["cause"]) for problem in document["problems"]))
    if document["mentions"]:
        say("\nMentions:")
        _print_mentions(document["mentions"])


def _entity_text(kind: str, entity: Details) -> str:
    return f"{entity.get('name') or ' '.join((entity['funder'], entity['award']))} ({kind}:{entity['id']})"


def _identifiers_text(entity: Details) -> str:
    return "; ".join(f"{scheme} {', '.join(values)}" for scheme, values in entity["identifiers"].items())


def _entity_line(kind: str, entity: Details) -> str:
    counts = counted(entity["n_papers"], "paper"), counted(entity["n_citations"], "citation")
    known = filter(None, (", ".join(counts), entity.get("country"), _identifiers_text(entity)))
    return f"{_entity_text(kind, entity)}: {'; '.join(known)}"


def print_duplicates(pairs: Sequence["Duplicate"], format: str) -> None:
    if format != "table":
        columns = "first", "second", "likelihood", "affected", "first_name", "second_name", "evidence"
        rows = (
            (*p.names, p.likelihood, p.affected, p.first["name"], p.second["name"], "; ".join(p.evidence))
            for p in pairs
        )
        print_rows(columns, rows, format)
        return
    lines: list[Sequence[object]] = []
    for pair in pairs:
        first, second = (_entity_line(pair.kind, side) for side in (pair.first, pair.second))
        lines += (pair.likelihood, pair.affected, first), (None, None, second)
        lines.append((None, None, f"Evidence: {'; '.join(pair.evidence)}"))
    print_rows(("likelihood", "affected", "pair"), lines)


def print_side(entity: Details) -> None:
    """One of two that may be duplicates."""
    say(f"  {_entity_line(entity['is'], entity)}")
    if others := [name for name in entity["names"] if name != entity["name"]]:
        say(f"      also written {'; '.join(others)}")
    for paper in entity["papers"]:
        say(f"      {paper['year'] or '    '} {shorten(title_or_place(paper), 110)}")


def _print_entity(entity: Details) -> None:
    say(_entity_line(entity["is"], entity))
    say(f"Written as: {'; '.join(entity['names'])}\n\n{_heading('Papers', entity['papers'], entity['n_papers'])}")
    print_papers(entity["papers"])
