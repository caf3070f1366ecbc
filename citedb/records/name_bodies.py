"""Finds the bodies in the shape of an author list. Their names may hold commas and "and"."""

import re

_PIECE = re.compile(r"[^,;&e]+")
_NAME_OF_BODY = re.compile(r"B|[WUCD]f+[WUCDl]|ll[Wl]")
_PERSON = re.compile(r"[Ii]+B|B(?:[Ii]+|C)")
_PERSON_FIRST = re.compile(r"(?:[Ii]+W|W[IiC]+|(?<=,)[Ii]+)(?=ff|fl)")  # J. Doe for the ATLAS Collaboration
_INITIALS_NEXT = re.compile(r",(?:[Ii]+|C)(?:[,;&xe]|$)")
_HAS_INITIALS = re.compile(r"[Ii]|W[CDQ]$")


def find_bodies(shape: str) -> list[tuple[int, int]]:
    """Start and end of each. "Food and Drug Administration" is one, "CMS Collaboration and Ann Lee" has one."""
    if shape in ("C", "D"):
        return [(0, 1)]
    if "B" not in shape and "f" not in shape and "ll" not in shape:
        return []
    pieces = list(_PIECE.finditer(shape))
    is_body = list(map(_is_body, pieces))
    has_people = any(not body and _HAS_INITIALS.search(piece[0]) for piece, body in zip(pieces, is_body, strict=True))
    extents: list[tuple[int, int]] = []
    for index, piece in enumerate(pieces):
        if not is_body[index]:
            continue
        first = last = index
        may_extend = not has_people and (is_body[0] or len(pieces) == 2 or shape[0] == "f")
        while first and may_extend and _leads_into_body(pieces[first - 1], is_body[first - 1]):
            first -= 1
            if is_body[first]:
                break
        while last + 1 < len(pieces) and not is_body[last + 1] and _follows_body(piece, pieces[last + 1]):
            last += 1
        start = pieces[first].start()
        if first == index and (person := _PERSON_FIRST.match(shape, start)):
            start = person.end()
        while shape[start] in "flx" and start < piece.end() - 1:
            start += 1
        while extents and start < extents[-1][1]:
            start = min(start, extents.pop()[0])
        extents.append((start, pieces[last].end()))
    return extents


def _is_body(piece: re.Match[str]) -> bool:
    is_surname = _PERSON.fullmatch(piece[0]) or (piece[0] == "B" and _INITIALS_NEXT.match(piece.string, piece.end()))
    return bool(_NAME_OF_BODY.search(piece[0])) and not is_surname


def _leads_into_body(piece: re.Match[str], is_body: bool) -> bool:
    shape, end = piece.string, piece.end()
    is_unfinished = (
        len(piece[0]) == 1
        or (not is_body and piece[0][0] == "f")
        or (is_body and ("f" in piece[0] or piece[0][-1] != "B"))
    )
    return shape[end] != ";" and (is_unfinished or (is_body and shape[end:] == ",B"))


def _follows_body(body: re.Match[str], piece: re.Match[str]) -> bool:
    shape = piece.string
    if shape[piece.start() - 1] in ";e" or _HAS_INITIALS.search(piece[0]) or _INITIALS_NEXT.match(shape, piece.end()):
        return False
    return bool(re.search("B.*[fp]|.f", body[0])) or len(piece[0]) == 1
