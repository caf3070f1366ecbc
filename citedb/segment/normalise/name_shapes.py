"""Finds the people and bodies in the shape of an author list. Shapes recur, so each is worked out once."""

import re
from functools import lru_cache
from typing import NamedTuple


class Parts(NamedTuple):
    """Which words form each part of one name. A body has only a `family`."""

    family: slice
    given: slice | None = None
    suffix: slice | None = None
    is_body: bool = False


_FAMILY = r"(?P<family>[pP]{0,3}[WCPl](?:[pPy]{0,3}[WCl]){0,3}?)"
_SHORT_FAMILY = r"(?P<family>[pP]{0,3}[WCP])"
_LAST_FAMILY = r"(?P<family>(?:[pP]{1,3}[WC]{0,2}?|Wy)?[WCPl])"
_INITIALS = r"(?P<given>(?:[Ii]{1,5}|[CRP])p{0,2})"
_NAMES = r"(?P<given>[WCPIi][WCIi]{0,4}p{0,2})"
_SUFFIX = r"(?:,?(?P<suffix>S|R(?!,?[Ii]+(?:[,;&]|$))))?"
_END = r"(?=[,;&xe]|$)"

# The first that fits is taken.
_FORMS = tuple(
    re.compile(form)
    for form in (
        rf"{_FAMILY},?(?P<suffix>[SR]),(?P<given>[WIi]{{1,4}}){_END}",  # Hunt, Jr., W. A.
        rf"{_FAMILY},{_INITIALS}{_SUFFIX}{_END}",  # de la Peña, R.
        rf"(?P<given>[Ii]{{1,5}})(?P<family>[pP]{{0,3}}[WCPl](?:[pPy]{{0,3}}[WC]){{0,2}}?){_SUFFIX}{_END}",  # R. Peña
        rf"{_FAMILY}{_INITIALS}{_SUFFIX}{_END}",  # Okonjo TB
        rf"{_SHORT_FAMILY},{_NAMES}{_SUFFIX}{_END}",  # Thackery, Miriam L.
        rf"{_FAMILY},(?P<given>W[Ii]{{0,3}}p{{0,2}}|[WIi]{{2,3}}(?=;)){_SUFFIX}{_END}",  # Ortega Salinas, Maria
        rf"(?P<given>[WCPIi][WCIi]{{0,3}}?){_LAST_FAMILY}{_SUFFIX}{_END}",  # Miriam L. Thackery
        r"(?P<family>H)(?P<given>H)(?=[,;&]|$)|(?P<whole>H)",  # 山田 太郎
        # Lists that have lost their separators.
        rf"{_SHORT_FAMILY},(?P<given>[Ii]{{1,4}})",
        rf"(?P<given>[Ii]{{1,4}}){_SHORT_FAMILY}",
        rf"{_SHORT_FAMILY}(?P<given>[Ii]{{1,4}}|C)(?=[pP]*W[IiC]+(?:[,;&xe]|$|[pP]*W))",
        rf"(?P<given>W[Ii]{{0,3}}){_SHORT_FAMILY}",
        r"(?P<family>[pP]{0,3}[WCPl])",
    )
)
_LONE_FAMILY = _FORMS[-1]
_ONLY_FAMILIES = re.compile(r"(?:p*W,)+(?:p*W,?)?&p*W")
_PIECE = re.compile(r"[^,;&e]+")
_NAME_OF_BODY = re.compile(r"B|[WC]l+[WC]|^C$")
_PERSON_LIKE = re.compile(r"[Ii]+B|B[Ii]+")
_OTHER_AND = re.compile(r"(?<=[IiC,])y|y(?=[Ii]|WW|W[Ii]+W)|(?<=,W)y(?=W,)")
_INITIALS_NEXT = re.compile(r",(?:[Ii]+|C)(?:[,;&xe]|$)")


@lru_cache(maxsize=1 << 14)
def parts_of(shape: str) -> tuple[Parts, ...]:
    shape = _OTHER_AND.sub("&", shape)
    forms = (_LONE_FAMILY,) if _ONLY_FAMILIES.fullmatch(shape) else _FORMS
    bodies = _bodies(shape)
    shape = shape.replace("B", "W")
    names: list[Parts] = []
    position = 0
    for start, end in [*bodies, (len(shape), len(shape))]:
        names += _people(shape, position, start, forms)
        if start < end:
            names.append(Parts(slice(start, end), is_body=True))
        position = end
    return tuple(names)


def _people(shape: str, position: int, end: int, forms: tuple[re.Pattern[str], ...]) -> list[Parts]:
    people = []
    while position < end:
        found = None
        if shape[position] not in ",;&xe":
            found = next(filter(None, (form.match(shape, position, end) for form in forms)), None)
        if not found:
            position += 1
            continue
        parts = {part: slice(*found.span(part)) for part, words in found.groupdict().items() if words}
        people.append(Parts(parts.get("family") or parts["whole"], parts.get("given"), parts.get("suffix")))
        position = found.end()
    return people


def _bodies(shape: str) -> list[tuple[int, int]]:
    """The extents of bodies, whose names may hold commas and "and": "Food and Drug Administration"."""
    if not _NAME_OF_BODY.search(shape):
        return []
    pieces = list(_PIECE.finditer(shape))
    is_body = [_is_body(piece, len(pieces)) for piece in pieces]
    has_people = any(not body and re.search("[IiC]", piece[0]) for piece, body in zip(pieces, is_body, strict=True))
    extents: list[tuple[int, int]] = []
    for index, piece in enumerate(pieces):
        if not is_body[index]:
            continue
        first = last = index
        while first and not has_people and _leads_into_body(shape, pieces[first - 1], is_body[first - 1]):
            first -= 1
        while last + 1 < len(pieces) and not is_body[last + 1] and _follows_body(shape, piece, pieces[last + 1]):
            last += 1
        start = pieces[first].start()
        while shape[start] in "lx" and start < piece.end() - 1:
            start += 1
        if extents and start < extents[-1][1]:
            start = extents.pop()[0]
        extents.append((start, pieces[last].end()))
    return extents


def _is_body(piece: re.Match[str], n_pieces: int) -> bool:
    if piece[0] == "C":
        return n_pieces == 1
    is_surname = _PERSON_LIKE.fullmatch(piece[0]) or (
        len(piece[0]) < 2 and _INITIALS_NEXT.match(piece.string, piece.end())
    )
    return bool(_NAME_OF_BODY.search(piece[0])) and not is_surname


def _leads_into_body(shape: str, piece: re.Match[str], is_body: bool) -> bool:
    return shape[piece.end()] != ";" and (len(piece[0]) == 1 or (is_body and "l" in piece[0]))


def _follows_body(shape: str, body: re.Match[str], piece: re.Match[str]) -> bool:
    if shape[piece.start() - 1] == ";" or re.search("[IiC]", piece[0]) or _INITIALS_NEXT.match(shape, piece.end()):
        return False
    return "l" in body[0][1:] or len(piece[0]) == 1
