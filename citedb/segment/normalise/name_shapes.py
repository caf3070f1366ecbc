"""Finds the people and bodies in the shape of an author list. Shapes recur, so each is worked out once."""

import re
from functools import lru_cache
from typing import NamedTuple

from citedb.segment.normalise.name_bodies import find_bodies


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
_END = r"(?=[,;&xe]|$)"

_GIVEN_FIRST = re.compile(rf"(?P<given>[WCPIi][WCIil]{{0,3}}?){_LAST_FAMILY}{_SUFFIX}{_END}")  # Miriam L. Thackery
_RUN_ON = re.compile(rf"(?P<given>W[IiC]{{0,3}}){_SHORT_FAMILY}(?!W(?:[&e]|$))")  # Ann Lee Bo Chan
_LONE_FAMILY = re.compile(r"(?P<family>[pP]{0,3}[WCl])")
_FAMILY_FIRST = re.compile(rf"{_SHORT_FAMILY}(?P<given>W[WIi]{{0,3}}){_SUFFIX}{_END}")  # THACKERY Miriam L.
_INITIALS_FIRST = re.compile(rf"(?P<given>[Ii]{{1,5}}){_FAMILY}{_SUFFIX}{_END}")  # M. Ortega Salinas

# The first that fits is taken.
_FORMS = (
    re.compile(
        rf"{_FAMILY},?(?P<suffix>[SR]),?(?P<given>[Ii]{{1,4}}|C|(?<=,)W[WIi]{{0,2}}(?<!WW)){_END}"
    ),  # Hunt Jr WA
    re.compile(rf"{_FAMILY},{_INITIALS}{_SUFFIX}{_END}"),  # de la Peña, R.
    _INITIALS_FIRST,
    re.compile(rf"{_FAMILY}{_INITIALS}{_SUFFIX}{_END}"),  # Okonjo TB
    re.compile(
        rf"(?P<family>p{{0,3}}[WC]),(?P<given>[WCP][WCIi]{{0,4}}p{{0,2}}|[Ii]+W){_SUFFIX}{_END}"
    ),  # Lee, Ann Mary
    re.compile(rf"{_FAMILY},(?P<given>W[Ii]{{0,3}}p{{0,2}}|[WIi]{{2,3}}(?=;)){_SUFFIX}{_END}"),  # Van Dyke, Ann
    _GIVEN_FIRST,
    re.compile(r"(?P<family>H)(?P<given>H)(?=[,;&]|$)|(?P<whole>H)"),  # 山田 太郎
    # Lists that have lost their separators.
    re.compile(rf"{_SHORT_FAMILY},(?P<given>[Ii]{{1,4}})"),
    re.compile(rf"(?P<given>[Ii]{{1,4}}){_SHORT_FAMILY}"),
    re.compile(rf"{_SHORT_FAMILY}(?P<given>[Ii]{{1,4}}|C)(?=[pP]*W[IiC]+(?:[,;&xe]|$|[pP]*W))"),
    _RUN_ON,
    _LONE_FAMILY,
)
_ONLY_FAMILIES = re.compile(r"(?:p*W,)+(?:p*W,?)?&p*W")
_WITHOUT_COMMAS = re.compile(r"(?:W[IiC]*W){2,}&W[IiC]*W")
_OTHER_AND = re.compile(r"(?<=[IiC,])y(?!W(?:,[WIi]W|,[Ii]+W|$))|y(?=[Ii]|[WU][WU]|W[Ii]+W)|(?<=,W)y(?=W,W)")
_CAPITALS_FIRST = re.compile(r"(?:^|[,;&y])[pPQ]*[UD]W[WIi]*(?:[,;&ye]|$)")
_INITIAL_LAST = re.compile(r"(?:^|[,;&])WW[Ii]+(?:[,;&e]|$)")
_TWO_WORDS = re.compile(r"(?:^|[,;&])W[Ii]*W(?:[;&e]|$|,(?![IiC]+(?:[,;&e]|$)))")
_BARE_INITIALS = re.compile(r"[iC](?:[,;&e]|$)")
_NO_PARTICLE = re.compile(r"P(?![pPQ]*[WUDBl])|Q(?![pPQ]*[WUDCBl])")


@lru_cache(maxsize=1 << 14)
def parts_of(shape: str) -> tuple[Parts, ...]:
    bodies = find_bodies(shape)
    is_family_first = bool(_CAPITALS_FIRST.search(shape))
    shape = _settled(shape)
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
    shape = _NO_PARTICLE.sub(lambda found: "W" if found[0] == "P" else "C", _OTHER_AND.sub("&", shape))
    capitals_are_names = "W" not in shape and not _BARE_INITIALS.search(shape)
    shape = shape.replace("DW", "WW").replace("D", "W" if capitals_are_names else "C")
    return shape.translate(str.maketrans("UBQf", "WWPl"))


def _forms_for(shape: str, is_family_first: bool) -> tuple[re.Pattern[str], ...]:
    """One name tells how to read the others: beside "Ann Lee", "W. Bruce Croft" has a middle name."""
    if _ONLY_FAMILIES.fullmatch(shape):
        return (_LONE_FAMILY,)
    if _WITHOUT_COMMAS.fullmatch(shape):
        return (_RUN_ON, *_FORMS)
    has_whole_names = _TWO_WORDS.search(shape)
    if is_family_first or (has_whole_names and _INITIAL_LAST.search(shape)):
        return (_FAMILY_FIRST, *_FORMS)
    return tuple(form for form in _FORMS if form is not _INITIALS_FIRST) if has_whole_names else _FORMS


def _people(shape: str, position: int, end: int, forms: tuple[re.Pattern[str], ...]) -> list[Parts]:
    people = []
    while position < end:
        found = None
        if shape[position] not in ",;&xe":
            for form in forms:
                if found := form.match(shape, position, end):
                    break
        if not found:
            position += 1
            continue
        parts = {part: slice(*found.span(part)) for part, words in found.groupdict().items() if words}
        people.append(Parts(parts.get("family") or parts["whole"], parts.get("given"), parts.get("suffix")))
        position = found.end()
    return people
