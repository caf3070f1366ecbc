"""Mentions as flat arrays of hashed words, each with its field: all that keys and pair features read."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from citedb.coref.cues import CUE_WORDS, FILLER, NUMBER, PLAIN, SAME_NUMBER
from citedb.crf import tokens
from citedb.crf.arrays import Ids, Keys, Mask
from citedb.crf.tokens import DIGIT, HYPHEN, KIND, KIND_BITS, LOWER, MARK, SPACE
from citedb.jit import kernel
from citedb.records import Name, Record
from citedb.records.names import divided
from citedb.records.patterns import DOI_PREFIX
from citedb.records.repair import repair
from citedb.records.stubs import is_stub, source_of
from citedb.records.text import fold

TITLE, FAMILY, GIVEN, VENUE, SOURCE, YEAR, VOLUME, ISSUE, PAGE, DOI, REST = range(11)
FIELDS = REST + 1
"""SOURCE is the publisher, genre and number. REST is each word of the string that no other field holds."""

CITATION, RECORD, HEADER, STUB = range(4)
"""What a mention is."""

_SORTS = {"reference": CITATION, "record": RECORD, "header": HEADER}
_MOST_WORDS = np.array([60, 16, 6, 30, 20, 1, 3, 3, 4, 1, 40])
MOST_WORDS = int(_MOST_WORDS.sum())
_FEWEST_LETTERS = 7
_LONGEST_WORD = 120
_LONGEST_FIELD = 2000

WORD = np.dtype([("hash", "u4"), ("start", "u4"), ("length", "u1"), ("field", "u1"), ("cue", "u1")])
SLOTS = 1 << 16
"""The size of the scratch tables that stand for a set of words."""

_END = "\x1f"
_FIELD_END, _ZERO = ord(_END) << KIND_BITS | MARK, ord("0") << KIND_BITS | DIGIT
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_MOJIBAKE = re.compile("[ÃÂÅÄÎÐâ´¨]")
_INDEX_NOTE = r" \[(?:[A-Za-z]{4,12}|\d+ refs|in [A-Za-z]{4,12})\]\.?"
_INDEX_NOTES = re.compile(rf"(?<=.{{10}})(?:{_INDEX_NOTE}){{1,4}}$")
_PREPRINT_SERVER = re.compile(r"arxiv|corr\b", re.IGNORECASE)
_DOI_START = re.compile(DOI_PREFIX)
_OTHER_FIELDS = ("publisher-place", "collection-title", "container-title-short")
_LONGEST_NOTE = 150

Letters = NDArray[np.uint8]
Words = NDArray[np.void]
Bounds = NDArray[np.int32]

int64 = cast(Callable[[Any], int], np.int64)
"""Inside kernels: without it, each constant or narrower argument compiles its callee once more."""


class Profiles(NamedTuple):
    letters: Letters
    """Folded letters and digits, with nothing between words."""
    words: Words
    bounds: Bounds
    """(mentions, FIELDS + 1): field f of mention m is words[bounds[m, f] : bounds[m, f + 1]]."""
    sorts: NDArray[np.uint8]


def sort_of(kind: str, text: str | None, record: Record, is_parsed: bool) -> int:
    return STUB if is_stub(kind, text, record, is_parsed) else _SORTS[kind]


def profiles_of(records: Sequence[Record], texts: Sequence[str | None], sorts: Sequence[int]) -> Profiles:
    lines = [_line(*mention) for mention in zip(records, texts, sorts, strict=True)]
    return Profiles(*_split(lines, _cue_table()), np.array(sorts, np.uint8))


def hashes_of(texts: Sequence[str]) -> Keys:
    """Of the words of these titles, one after another."""
    return profiles_of([{"title": text} for text in texts], [None] * len(texts), [RECORD] * len(texts)).words["hash"]


def joined(parts: Sequence[Profiles]) -> Profiles:
    letters, words, bounds, sorts = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    letter, word, row = 0, 0, 0
    for part in parts:
        words["start"][word : word + len(part.words)] += letter
        bounds[row : row + len(part.bounds)] += word
        letter, word, row = letter + len(part.letters), word + len(part.words), row + len(part.bounds)
    return Profiles(letters, words, bounds, sorts)


def has_field(profiles: Profiles) -> Mask:
    """(mentions, FIELDS)"""
    return profiles.bounds[:, 1:] > profiles.bounds[:, :-1]


def names_nothing(profiles: Profiles) -> Mask:
    """True for a scrap such as "Ibid., p. 4", which is no more like its twin than like anything else."""
    if not len(profiles.words):
        return np.ones(len(profiles.bounds), np.bool_)
    edges = profiles.bounds[:, [0, FIELDS]]
    starts = profiles.words["start"][np.minimum(edges, len(profiles.words) - 1)].astype(np.int64)
    starts[edges == len(profiles.words)] = len(profiles.letters)
    is_short: Mask = starts[:, 1] - starts[:, 0] < _FEWEST_LETTERS
    return is_short & ~has_field(profiles)[:, VOLUME]


def _line(record: Record, text: str | None, sort: int) -> str:
    names = record.get("author") or record.get("editor") or ()
    families = [name.get("family", "") for name in names]
    if not all(families):
        names = [person for name in names for person in _people(name)]
        families = [name.get("family") or name.get("literal", "") for name in names]
    date = record.get("issued", {}).get("date-parts")
    others = text or " ".join([str(record.get(key)) for key in _other_fields(record, bool(names)) if key in record])
    kind = record.get("type", "")
    genre = record.get("genre", kind if kind in ("report", "thesis") else "")
    if not text and "arxiv" in record.get("custom", ()):
        others += f" arxiv {record['custom']['arxiv']}"
    fields = (
        "" if sort == STUB else _bare_title(record.get("title", "")),
        " ".join(families),
        " ".join([name.get("given", "") for name in names]),
        source_of(record) if sort == STUB else record.get("container-title", ""),
        f"{record.get('publisher', '')} {genre} {record.get('number', '')}",
        str(date[0][0]) if date and date[0] else "",
        str(record.get("volume", "")),
        str(record.get("issue", "")),
        str(record.get("page", "")),
        _identifier(record),
        others,
        "",
    )
    line = _END.join(fields)
    if len(line) > _LONGEST_FIELD or line.count(_END) != FIELDS or "</" in line or _has_mojibake(line):
        line = _END.join([repair(field[:_LONGEST_FIELD].replace(_END, " ")) for field in fields])
    return line


def _other_fields(record: Record, has_names: bool) -> tuple[str, ...]:
    """A database's link and notes say where a record was found. They say what it is only if little else does."""
    is_unplaced = "volume" not in record and "page" not in record and len(record.get("note", "")) <= _LONGEST_NOTE
    return _OTHER_FIELDS + ("note",) * is_unplaced + ("URL",) * (not has_names or record.get("type") == "webpage")


def _bare_title(title: str) -> str:
    """Without what indexes append, as in "Lung cancer. [Review] [30 refs] [German]"."""
    return _INDEX_NOTES.sub("", title[:_LONGEST_FIELD]) if title.endswith(("]", "].")) else title


def _identifier(record: Record) -> str:
    """The DOI. A preprint has the one that arXiv gives it, and an address stands in where there is nothing else."""
    if "DOI" in record:
        doi = unquote(record["DOI"])
        if found := _DOI_START.search(doi):
            return doi[found.start() :]
    if "arxiv" in record.get("custom", ()) and _PREPRINT_SERVER.match(record.get("container-title", "arxiv")):
        return f"10.48550/arxiv.{record['custom']['arxiv']}"
    if "URL" in record and "title" not in record and "container-title" not in record:
        return str(record["URL"]).rpartition("//")[2].removeprefix("www.")
    return ""


def _has_mojibake(line: str) -> bool:
    return not line.isascii() and _MOJIBAKE.search(line) is not None


def _people(name: Name) -> Sequence[Name]:
    literal = name.get("literal", "")[:_LONGEST_FIELD]
    return (name,) if name.get("family") else divided(literal.title() if literal.islower() else literal)


def _split(lines: Sequence[str], cues: Keys) -> tuple[Letters, Words, Bounds]:
    narrowed = "".join([line if line.isascii() else _narrow(line) for line in lines])
    return _split_words(_TABLE.look_up(tokens.code_points(narrowed)), len(lines), cues)


def _narrow(line: str) -> str:
    return _BEYOND_ASCII.sub(lambda match: _narrow_letter(match[0]), line)


@cache
def _narrow_letter(letter: str) -> str:
    """Greek and Cyrillic in Latin letters, else one byte for a letter. An ideograph is a word of two bytes."""
    # Not all of `records.accents`: stored canopy keys and the pair model's weights rest on these words.
    if letter in "\xad´¨ˆ˜¸ˇ˘":
        return ""
    if "\u0386" <= letter <= "\u04ff" and letter.isalpha():
        return anyascii(letter).replace("'", "")
    if letter >= "\u2e80" and letter.isalpha() and fold(letter) == letter:
        return f" {chr(128 + ord(letter) % 128)}{chr(128 + ord(letter) // 128 % 128)} "
    return "".join(c if c.isascii() else chr(128 + ord(c) % 128) if c.isalnum() else " " for c in fold(letter))


def _describe(byte: str) -> tuple[str, int]:
    """Beyond ASCII, every byte of a narrowed text stands for a letter."""
    if not byte.isascii():
        return byte, LOWER
    return byte.lower(), DIGIT if byte.isdigit() else LOWER if byte.isalpha() else SPACE if byte in " \n" else MARK


_TABLE = tokens.CharacterTable(_describe)


def _hash(word: str) -> int:
    return int(_split([word + _END * FIELDS], np.zeros((SLOTS, 3), np.uint32))[1]["hash"][0])


@cache
def _cue_table() -> Keys:
    """(SLOTS, 3): a word's hash, the hash that replaces it, and its cue."""
    table = np.zeros((SLOTS, 3), np.uint32)
    for cue, listed in CUE_WORDS.items():
        for code in map(_hash, listed.split()):
            table[code % SLOTS] = code, code, cue
    for spellings in SAME_NUMBER:
        digit, *others = map(_hash, spellings.split())
        for code in others:
            table[code % SLOTS, :2] = code, digit
    return table


@kernel
def _split_words(data: Ids, count: int, cues: Keys) -> tuple[Letters, Words, Bounds]:
    """`data` holds FIELDS fields for each of `count` mentions, each field closed by _END."""
    letters = np.empty(len(data), np.uint8)
    words = np.empty(min(len(data), count * MOST_WORDS), WORD)
    bounds = np.empty((count, FIELDS + 1), np.int32)
    seen_in = np.full(SLOTS, -1, np.int32)
    at = used = word = 0
    for mention in range(count):
        for field in range(FIELDS):
            bounds[mention, field] = word
            first_letter = used
            while data[at] != _FIELD_END:
                kind = data[at] & KIND
                if kind < DIGIT:
                    at += 1
                    continue
                while field != DOI and data[at] == _ZERO and data[at + 1] & KIND == DIGIT:
                    at += 1
                # The text as printed is the one field whose line-end hyphens are not yet mended.
                start, code, is_printed = used, 2166136261, kind == LOWER and field == REST
                while data[at] & KIND == kind:
                    end = tokens.token_end(data, at, len(data), mend=False)
                    for place in range(at, end):
                        letters[used] = data[place] >> KIND_BITS
                        code, used = ((code ^ letters[used]) * 16777619) & 0xFFFFFFFF, used + 1
                    at = end + 2 * (is_printed and data[end] == HYPHEN and data[end + 1] & KIND == SPACE)
                code ^= code >> 15
                cue = NUMBER if kind == DIGIT else PLAIN
                if cues[code % SLOTS, 0] == code:
                    code, cue = int64(cues[code % SLOTS, 1]), int64(cues[code % SLOTS, 2])
                if field == DOI:
                    seen_in[code % SLOTS] = mention
                    continue
                idle = cue == FILLER and field >= SOURCE
                known = field == REST and (seen_in[code % SLOTS] == mention or (kind == LOWER and used - start == 1))
                seen_in[code % SLOTS] = mention
                if idle or known or word - bounds[mention, field] == _MOST_WORDS[field]:
                    used = start
                    continue
                used = min(used, start + _LONGEST_WORD)
                _put(words, word, code, start, used, field, PLAIN if field in (FAMILY, GIVEN) else cue)
                word += 1
            at += 1
            if field == DOI and used > first_letter:
                _put(words, word, 0, first_letter, min(used, first_letter + _LONGEST_WORD), DOI, FILLER)
                word += 1
        bounds[mention, FIELDS] = word
    return letters[:used].copy(), words[:word].copy(), bounds


@kernel
def _put(words: Words, at: int, code: int, start: int, end: int, field: int, cue: int) -> None:
    word = words[at]
    word["hash"], word["start"], word["length"], word["field"], word["cue"] = code, start, end - start, field, cue
