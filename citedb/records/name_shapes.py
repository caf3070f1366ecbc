"""Finds the people and bodies in the shape of an author list."""

import re
from functools import cache
from typing import NamedTuple

from citedb.records.name_bodies import find_bodies


class Parts(NamedTuple):
    """Which words form each part of one name. A body has only a `family`."""

    family: slice
    given: slice | None = None
    suffix: slice | None = None
    is_body: bool = False


_FAMILY = r"(?P<family>y?[pP]{0,3}[WCl](?:[pPy]{0,3}[WCl]){0,3}?)"
_SHORT_FAMILY = r"(?P<family>[pP]{0,3}[WC])"
_LAST_FAMILY = r"(?P<family>(?:[pP]{1,3}[WC]{0,2}?|Wy)?[WC]l?|l)"
_INITIALS = r"(?P<given>(?:[Ii]{1,5}|[CR])p{0,2})"
_SUFFIX = r"(?:,?(?P<suffix>S|R(?!,?[Ii]+(?:[,;&]|$))))?"
_ONE_PERSON = r"(?![Ii]{1,4}W[Ii]|W[Ii]+WWW)"
_END = r"(?=[,;&xe]|$)"

_LONE_FAMILY = r"(?P<family>[pP]{0,3}[WCl])"
_FAMILY_FIRST = rf"{_SHORT_FAMILY}(?P<given>W[WIi]{{0,3}}){_SUFFIX}{_END}"  # THACKERY Miriam L.
_INITIALS_FIRST = rf"(?P<given>[Ii]{{1,5}}){_FAMILY}{_SUFFIX}{_END}"  # M. Ortega Salinas
_RUN_ON = rf"(?P<given>W[IiC]{{0,3}}){_SHORT_FAMILY}(?!W(?:[&e]|$))"  # Ann Lee Bo Chan

# The first that fits is taken.
_FORMS = (
    rf"{_FAMILY},?(?P<suffix>[SR]),?(?P<given>[Ii]{{1,4}}|C|(?<=,)W[Ii]{{0,2}}){_END}",  # Hunt, Jr., W. A.
    rf"{_FAMILY},{_INITIALS}{_SUFFIX}{_END}",  # de la Peña, R.
    _INITIALS_FIRST,
    rf"{_FAMILY}{_INITIALS}{_SUFFIX}{_END}",  # Okonjo TB
    rf"(?P<family>p{{0,3}}[WC]),(?P<given>[WCP][WCIi]{{0,4}}p{{0,2}}){_SUFFIX}{_END}",  # Lee, Ann Mary
    rf"{_SHORT_FAMILY},(?P<given>[Ii]+W){_SUFFIX}{_END}(?!,[Ii]+{_END})",  # Croft, W. Bruce
    rf"{_FAMILY},(?P<given>W[Ii]{{0,3}}p{{0,2}}|[WIi]{{2,3}}(?=;)){_SUFFIX}{_END}",  # Van Dyke, Ann
    rf"{_ONE_PERSON}(?P<given>[WCPIi][WCIil]{{0,3}}?){_LAST_FAMILY}{_SUFFIX}{_END}",  # Miriam L. Thackery
    r"(?P<family>H)(?P<given>H)(?=[,;&]|$)",  # 山田 太郎
    r"(?P<family>H)",
    # Lists that have lost their separators.
    rf"{_SHORT_FAMILY},(?P<given>[Ii]{{1,4}})",
    rf"(?P<given>[Ii]{{1,4}}){_SHORT_FAMILY}",
    rf"{_SHORT_FAMILY}(?P<given>[Ii]{{1,4}}|C)(?=[pP]*W[IiC]+(?:[,;&xe]|$|[pP]*W))",
    _RUN_ON,
    _LONE_FAMILY,
)
_WITH_MIDDLE_NAMES = tuple(form for form in _FORMS if form != _INITIALS_FIRST)
_ONLY_FAMILIES = re.compile(r"(?:p*W,)+(?:p*W,?)?&p*W")  # Doe, Roe and Lee
_WITHOUT_COMMAS = re.compile(r"(?:W[IiC]*W){2,}&[WP][IiC]*W")  # Ann Lee Bo Chan and Jo Doe
_AFTER_A_NAME = r"(?<=[IiC,])y(?!W(?:,[WIi]W|,[Ii]+W|$))"  # Doe, J. y Roe, A., but not Ortega y Gasset
_BEFORE_A_NAME = r"y(?=[Ii]|[WU][WU]|W[Ii]+W)"  # y A. Roe
_OTHER_AND = re.compile(rf"{_AFTER_A_NAME}|{_BEFORE_A_NAME}|(?<=,W)y(?=W,W)")
_CAPITALS_FIRST = re.compile(r"(?:^|[,;&y])[pPQ]*[UD]W[WIi]*(?:[,;&ye]|$)")  # THACKERY Miriam
_INITIAL_LAST = re.compile(r"(?:^|[,;&])WW[Ii]+(?:[,;&e]|$)")  # Thackery Miriam L.
_TWO_WORDS = re.compile(r"(?:^|[,;&])W[Ii]*W(?:[;&e]|$|,(?![IiC]+(?:[,;&e]|$)))")  # Ann Lee
_BARE_INITIALS = re.compile(r"[iC](?:[,;&e]|$)")
_PLAIN_CLASSES = str.maketrans("UBQf", "WWPl")
_BEFORE_BODY = re.compile(r"l?f")  # "on behalf of the"
_NO_PARTICLE = re.compile(r"P(?![pPQ]{0,3}[WUDBl])|Q(?![pPQ]{0,3}[WUDCBl])")


def parts_of(shape: str) -> tuple[Parts, ...]:
    bodies = find_bodies(shape)
    is_family_first = ("UW" in shape or "DW" in shape) and bool(_CAPITALS_FIRST.search(shape))
    shape = _settled(_BEFORE_BODY.sub(lambda found: "x" * len(found[0]), shape) if bodies else shape)
    forms = _forms_for(shape, is_family_first)
    names: list[Parts] = []
    position = 0
    for start, end in [*bodies, (len(shape), len(shape))]:
        names += _people(shape, position, start, forms)
        if start < end:
            names.append(Parts(slice(start, end), is_body=True))
        position = end
    return tuple(names)


def _settled(shape: str) -> str:
    """Resolves the classes that depend on their neighbours."""
    if "y" in shape:
        shape = _OTHER_AND.sub("&", shape)
    shape = _NO_PARTICLE.sub(lambda found: "W" if found[0] == "P" else "C", shape)
    capitals_are_names = "W" not in shape and not _BARE_INITIALS.search(shape)
    shape = shape.replace("DW", "WW").replace("D", "W" if capitals_are_names else "C")
    return shape.translate(_PLAIN_CLASSES)


def _forms_for(shape: str, is_family_first: bool) -> tuple[str, ...]:
    """One name tells how to read the others: beside "Ann Lee", "W. Bruce Croft" has a middle name."""
    if _ONLY_FAMILIES.fullmatch(shape):
        return (_LONE_FAMILY,)
    if _WITHOUT_COMMAS.fullmatch(shape):
        return (_RUN_ON, *_FORMS)
    has_whole_names = _TWO_WORDS.search(shape)
    if is_family_first or (has_whole_names and _INITIAL_LAST.search(shape)):
        return (_FAMILY_FIRST, *_FORMS)
    return _WITH_MIDDLE_NAMES if has_whole_names else _FORMS


def _people(shape: str, start: int, end: int, forms: tuple[str, ...]) -> list[Parts]:
    scanner, groups = _scanner(forms)
    people = []
    for found in scanner.finditer(shape, start, end):
        family, given, suffix = groups[found.lastindex or 0]
        people.append(
            Parts(
                slice(*found.span(family)),
                slice(*found.span(given)) if given else None,
                slice(*found.span(suffix)) if suffix and found[suffix] else None,
            )
        )
    return people


@cache
def _scanner(forms: tuple[str, ...]) -> tuple[re.Pattern[str], dict[int, list[int]]]:
    """All forms as one pattern, and for the group around each form the groups of its parts."""
    named = (f"(?P<form{n}>{form.replace('(?P<', f'(?P<in{n}')})" for n, form in enumerate(forms))
    scanner = re.compile(f"(?![,;&xe])(?:{'|'.join(named)})")
    index = scanner.groupindex
    parts = ("family", "given", "suffix")
    return scanner, {index[f"form{n}"]: [index.get(f"in{n}{part}", 0) for part in parts] for n in range(len(forms))}
