"""The CSL type of a reference, from the fields that it has and their wording."""

import re
from functools import lru_cache

from citedb.records import Record

_PREPRINT_SERVER = re.compile(r"(?:ar|bior|medr|chemr|psyar|socar)xiv|corr\b|ssrn|research square|preprints?\b")
_MEETING = re.compile(
    r"proc\b|proceedings|conf|workshop|sympos|congr|meeting|colloq|tagung|actes|actas|anais|atti\b"
    r"|advances in neural|конференц|会议|학술대회"
)
_ACRONYM = re.compile(r"[A-Z]{3}")
_WORDINGS = {
    "thesis": r"mémoire|дис|学位|학위|"
    r"th[eè]s[ie]|diss(?:\b|ert)|\btes[ie]s?\b|ph\.? ?d|doctora|master|arbeit|habilit",
    "patent": r"patent|\bpat\b|brevet|特許|专利",
    "dataset": r"data ?(?:set|file|base)\b|\[data\]",
    "software": r"software|computer program|package version|source code",
    "standard": r"standard|\b(?:rfc|iso|std|3gpp|astm)\b",
    "report": r"\brep(?:or)?t?\b|\brpt\b|\btr\b|(?:working|discussion|white) paper|\bmemo"
    r"|bericht|rapport|informe|tech\w* note",
    "article": r"preprint|e-?print|rxiv",
    "personal_communication": r"(?:personal|private) comm",
    "manuscript": r"manuscript|unpublished|\bms\b|mimeo",
}
_TYPES = {name: re.compile(wording) for name, wording in _WORDINGS.items()}


def infer_type(record: Record, fields: dict[str, str]) -> str:
    """`fields` holds the text of each label."""
    if "journal" in fields:
        return "article" if _is_preprint_server(fields["journal"][:20]) else "article-journal"
    if "booktitle" in fields:
        book = fields["booktitle"]
        if _MEETING.search(book.lower()):
            return "paper-conference"
        is_book = "editor" in fields or ("publisher" in fields and not _ACRONYM.search(book))
        return "chapter" if is_book else "paper-conference"
    if named := _type_in_words(fields.get("genre", "")[:200]) or _type_in_words(fields.get("note", "")[:200]):
        return named
    if "arxiv" in record.get("custom", ()):
        return "article"
    if "publisher" in fields or "ISBN" in record or "edition" in fields:
        return "book"
    if "institution" in fields or "number" in record:
        return "report"
    if "URL" in record:
        return "webpage"
    if "volume" in fields and "pages" in fields:
        return "article-journal"
    return "book" if "location" in fields or "editor" in fields or "series" in fields else "document"


@lru_cache(maxsize=8192)
def _is_preprint_server(journal: str) -> bool:
    return bool(_PREPRINT_SERVER.match(journal.lower()))


@lru_cache(maxsize=1024)
def _type_in_words(text: str) -> str | None:
    return next((name for name, wording in _TYPES.items() if wording.search(text.lower())), None)
