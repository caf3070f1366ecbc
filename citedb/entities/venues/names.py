"""The name of a venue, reduced to what tells it from others. The editions of a meeting reduce to the same."""

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from citedb.records.text import words

Words: TypeAlias = tuple[str, ...]

PLAIN, HYPHEN, SUBTITLE, BRACKETS = " -:("
"""What stands before a word; or, for the last, around it."""

SERIES = "series"
SPONSORS = frozenset(("acm", "ieee", "siam", "usenix", "ifip", "spie", "cvf", "rsj"))
GATHERINGS = {
    **dict.fromkeys(("conf", "conference", "conferences"), "conference"),
    **dict.fromkeys(("symp", "sympos", "symposium", "colloquium"), "symposium"),
    **dict.fromkeys(("workshop", "workshops", "worksh"), "workshop"),
    **dict.fromkeys(("meeting", "congr", "congress"), "meeting"),
}
_INTERNATIONAL = frozenset(("international", "int", "intl", "internat"))
_PROCEEDINGS = frozenset(("proceedings", "proceeding", "proc", "procs", "annual", "annu", "vol", "vols", "volume"))
_FRAME = SPONSORS | GATHERINGS.keys() | _INTERNATIONAL | _PROCEEDINGS
_LINKS = frozenset(("and", "of", "in", "for", "on"))
_LONGEST = 300
_FUNCTION_WORDS = frozenset(
    """the of and in on to with its from their de du la le les et en au aux sur pour der die das und fur fuer auf dem
    zum zu von vom di del della delle dei degli dell per il los las el em para da do dos voor van het och og til na po
    si za sect section ser series part pt""".split()  # noqa: SIM905
)
# Written as these are, they are words; otherwise they may be a section or an abbreviation: For. Ecol., Des. Test.
_BETWEEN_WORDS = r"(?<=\w),? (?:[aeiyuvz]|an|at|des|ed|im|zur|[Ff]or|FOR)(?= \w)|(?<=\w{5}) I(?= \w{5})"
_ELISION, _POSSESSIVE, _OPENING_ARTICLE = r"\b[dlDL]['’](?=\w)", r"['’](?=[sS]\b)", r"^ ?(?:[Aa]n?|AN) (?=\w{5})"
_SMALL_WORDS = re.compile(f"{_BETWEEN_WORDS}|{_ELISION}|{_POSSESSIVE}|{_OPENING_ARTICLE}")

_NUMBER = r"\d\d+|\d+(?:st|nd|rd|th|e|eme)"
_ORDINAL = (
    r"(?:twenty|thirty|forty|fifty|sixty)(?:\w+(?:st|nd|rd|th))?|first|second|third"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th"
)
_NUMBERED, _EDITION = re.compile(_NUMBER), re.compile(rf"{_NUMBER}|{_ORDINAL}|\d|[ivx]+")
_OPENING = re.compile(
    rf"(?i)^(?:in:? )?(?:proc(?:eedings?|s)?\b\W*)?(?:o[fn] )?(?:the )?((?:(?:{_NUMBER}|{_ORDINAL}|annual)[ -]+)*)"
)
_YEAR = r"(?:19|20)?\d\d\b"
_YEARS = re.compile(rf"(?<=[A-Za-z])(?:[ ,'’‘-]{{0,3}}{_YEAR})+(?= ?(?:[(),:]|$))")
_ACRONYM = r"[A-Z][A-Za-z&]{0,8}[A-Z]s?"
_INLINE_ACRONYM = re.compile(rf"\b{_ACRONYM}(?=\b|\d)")
_ASIDE_ACRONYM = re.compile(
    rf"(?:\( ?|^|[,:.] | [-–—] )(?!(?:{'|'.join(SPONSORS).upper()}|PROC)\b)({_ACRONYM})(?:\W{{0,3}}({_YEAR}))?"
    r"(?: ?\)|(?= ?[:,] | [-–—] |\.? ?$|(?<=\d)[. ]))"
)
_DATED = re.compile(r"[A-Z]\W{0,3}(?:(?:19|20)\d\d|['’-]\d\d)\b")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_PLACE_AND_DATE = re.compile(
    rf"(?:, (?:(?![Aa]nd |AND )[^\W\d][^\s,\d]*(?: |(?=,))){{1,3}}){{0,3}}, (?:[\d –-]+(?:th)? {_MONTH}|{_MONTH} \d).*"
    r"|,? \(?(?i:(?:vols?|volume|pts?|part|chapter|pp|cat)\.? (?:\d|[ivx]+\b|no\b)).*"
)
_OF_MEETINGS = r"(?:workshop|conference) (?:and|&) (?:workshop|conference) proceedings|W ?& ?CP|proceedings track"
_SERIES = re.compile(
    r"(?i)\blect(?:ure)?\.? notes[\w .]*|\bLN[A-Z]{2,3}\b|\bPMLR\b|proceedings of machine learning research"
    rf"|\bCEUR workshop proc\w*|[\w &:–-]{{0,60}}(?:\b(?:conf|symp|proc)\w*\.? ser(?:ies)?|{_OF_MEETINGS})\b"
)
_MAY_BE_A_SERIES = re.compile(r"(?i)lect|LN|PMLR|proc|ser|CP")
_INVERTED = re.compile(r"(.+)[,.] ((?:[^,.]+ )?(?:Transactions|Journal|Proceedings|Annals)(?: [^,.]+)? o[fn](?: the)?)")
_DOTTED_LETTERS = re.compile(r"\b(?:[A-Z]\.){2,}(?:[A-Z]\b)?|\bU\.? S\.? A\b")
_RUN_TOGETHER = re.compile(r"(?<=\w[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHORTEST_FORMS = (
    (re.compile(r"^P (?=\w)"), "PROC "),
    (re.compile(r"\bI (?=CONF|C\b|S\b)"), "INT "),
    (re.compile(r"(\bINT|\bANN|\bEUR|\bIEEE|\bACM|\d\w*) C\b|\bC(?= PROC)"), r"\1 CONF"),
    (re.compile(r"(\bINT|\bANN|\bEUR|\bIEEE|\bACM|\d\w*) S\b"), r"\1 SYMP"),
)
"""The Web of Science cuts these words to a letter."""
_PARTS = re.compile(r"([(\[][^()\[\]]*(?:[)\]]|$))|([:;|/–—]|[ .][=-]|- )|(-)")
_SENTENCE_END = re.compile(r"^((?:[^.]+ )?\w{5,})\. (?=[^.]+ [^.]+\.?$|Part|Ser)")
"""Catalogues put a full stop before a subtitle."""
_OTHER_SCRIPT_FIRST = re.compile(r"^[^\x00-\u0400]+ ?[,/=] ?(?=[A-Z]\w+ \w)")
CUT_AT = 20
"""The length of the Web of Science's short names."""


class Venue(NamedTuple):
    words: Words
    marks: str
    """One for each word."""
    links: Words
    """The small words of its main title, which an abbreviation lacks."""
    acronyms: Words
    """Those that it gives for itself."""
    frame: frozenset[str]
    """Its sponsors, its kind of gathering, "international", and `SERIES` for one that prints meetings."""
    is_meeting: bool
    capitals: int
    """Its length if it is all in capitals, where any above `CUT_AT` counts as one more; or else 0."""
    is_siglum: bool
    """Written as one word, as "AnnPerugia"."""
    publisher: str = ""
    """The prefix of its DOIs, where it came with an ISSN."""

    def subject(self) -> "Venue":
        """As a meeting is compared: without "Proceedings of the Third International Conference on"."""
        kept = [at for at, word in enumerate(self.words) if word not in _FRAME and not _EDITION.fullmatch(word)]
        if not kept:
            return self
        return self._replace(words=tuple(self.words[at] for at in kept), marks="".join(self.marks[at] for at in kept))


def venue_of(name: str, publisher: str = "") -> Venue:
    capitals = min(len(name), CUT_AT + 1) if name.isupper() else 0
    whole = _in_usual_form(name[:_LONGEST])
    text, is_series = _without_series(whole)
    bare, acronyms, is_dated = (text, (), False) if is_series else _without_acronyms(text)
    written = words(text)
    meets = not is_series and (
        is_dated or text != whole or not GATHERINGS.keys().isdisjoint(written) or _is_edition(text)
    )
    if meets:
        bare, acronyms, _ = _without_acronyms(_PLACE_AND_DATE.sub("", text))
        acronyms += () if capitals else tuple(map(str.lower, _INLINE_ACRONYM.findall(bare)))
        bare = re.sub(r"(?<=[A-Z]{2})\d+\b", "", bare)
    is_siglum = not meets and bare.isalpha() and bool(_RUN_TOGETHER.search(bare))
    marked = _marked_words(_RUN_TOGETHER.sub(" ", bare) if is_siglum else bare)
    if CUT_AT - 1 <= capitals <= CUT_AT and written and written[-1] in _FUNCTION_WORDS:
        marked.append((written[-1], PLAIN))
    if meets:
        kept = [(word, mark) for word, mark in dict(marked).items() if not _is_passing(word)]
        marked = kept if any(word not in _FRAME for word, _ in kept) else [(word, PLAIN) for word in acronyms] or kept
    else:
        marked = [pair for pair in marked if not _NUMBERED.fullmatch(pair[0])] or marked
    found, marks = zip(*(marked or [(word, PLAIN) for word in written] or [(name, PLAIN)]), strict=True)
    frame = {GATHERINGS.get(word, word) for word in written if word in GATHERINGS or word in SPONSORS}
    frame |= set() if _INTERNATIONAL.isdisjoint(written) else {"international"}
    frame |= {SERIES} if is_series else set()
    links = tuple(word for word in words(re.split("[:(]", bare)[0].replace("&", " and ")) if word in _LINKS)
    stated = tuple(sorted(set(acronyms) - SPONSORS))
    links = () if meets else links
    return Venue(
        found, PLAIN + "".join(marks[1:]), links, stated, frozenset(frame), meets, capitals, is_siglum, publisher
    )


@lru_cache(maxsize=1 << 12)
def is_meeting(name: str) -> bool:
    return venue_of(name).is_meeting


def shown_name(name: str, venue: Venue) -> str:
    """For a meeting, the name of all its editions."""
    if not venue.is_meeting:
        return name
    text = _PLACE_AND_DATE.sub("", _without_series(name)[0])
    if (first := _ASIDE_ACRONYM.match(text)) and (rest := text[first.end() :].strip(" :,.-–—")):
        text = rest if first[1] in rest else f"{rest} ({first[1]})"
    return _YEARS.sub("", _OPENING.sub("", text)).strip(" ,.") or name


def _in_usual_form(text: str) -> str:
    text = _DOTTED_LETTERS.sub(lambda run: re.sub(r"\W", "", run[0]) + " ", text).strip()
    if text.isupper() and len(text) <= CUT_AT:
        for short, longer in _SHORTEST_FORMS:
            text = short.sub(longer, text)
    text = _SENTENCE_END.sub(r"\1: ", text) if GATHERINGS.keys().isdisjoint(words(text)) else text
    if text.endswith(("on", "of", "the")) and (inverted := _INVERTED.fullmatch(text)):
        return f"{inverted[2]} {inverted[1]}"
    return _OTHER_SCRIPT_FIRST.sub("", text[1:-1] if text.startswith("[") and text.endswith("]") else text)


def _without_series(text: str) -> tuple[str, bool]:
    """The meeting, where a name gives both it and the series that printed it; and whether only a series is left."""
    if not (series := _MAY_BE_A_SERIES.search(text) and _SERIES.search(text)):
        return text, False
    after = re.sub(r"(?i)^\W*(?:vol\w*\W*)?\d*\W*", "", text[series.end() :])
    for rest in (text[: series.start()].strip(" ,.(:"), after if "(" in after else after.rstrip(")")):
        is_named = not GATHERINGS.keys().isdisjoint(words(rest)) or _DATED.search(rest) or re.fullmatch(_ACRONYM, rest)
        if is_named and not _SERIES.search(rest):
            return rest, False
    return re.sub(f"(?i){_OF_MEETINGS}", "Proceedings", text), True


def _without_acronyms(text: str) -> tuple[str, Words, bool]:
    """Takes out those that stand apart, and tells whether one had a year."""
    asides = [
        aside
        for aside in _ASIDE_ACRONYM.finditer(text)
        if aside[2]
        or aside[0].startswith("(")
        or (not text.isupper() and len(aside[1]) > 2 and aside[0] != text and not aside[0].startswith("."))
    ]
    bare = text
    for aside in reversed(asides):
        bare = bare[: aside.start()] + bare[aside.end() :]
    acronyms = tuple(aside[1].lower().replace("&", "") for aside in asides)
    is_dated = any(aside[2] for aside in asides)
    return bare if is_dated or words(bare) else text, acronyms, is_dated


def _is_edition(text: str) -> bool:
    """As "23rd COLT" and "Proc. ICML" are, and the Proceedings of the IEEE are not."""
    opening = _OPENING.match(text)
    assert opening
    rest = _YEARS.sub("", text[opening.end() :]).split()
    is_acronym = len(rest) < 3 and all(_INLINE_ACRONYM.fullmatch(word) for word in rest)
    if text.isupper():
        is_acronym = is_acronym and sum(word.lower() not in SPONSORS for word in rest) == 1
    is_numbered = any(map(str.isdigit, opening[1])) and not re.search("(?i)cent", text)
    is_framed = (opening.end() > 4 and not opening[0].lower().startswith(("the", "annual"))) or _DATED.search(text)
    return is_numbered or bool(is_framed and is_acronym and not SPONSORS.issuperset(map(str.lower, rest)))


def _is_passing(word: str) -> bool:
    return word in _PROCEEDINGS or word in _INTERNATIONAL or word in SPONSORS or bool(_EDITION.fullmatch(word))


def _marked_words(text: str) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    start, mark = 0, PLAIN
    for part in (*_PARTS.finditer(text), None):
        for word in _content_words(text[start : part.start() if part else None]):
            found.append((word, mark))
            mark = PLAIN
        if part:
            start = part.end()
            found += [(word, BRACKETS if len(word) > 1 else PLAIN) for word in _content_words(part[1] or "")]
            mark = HYPHEN if part[3] and mark == PLAIN else SUBTITLE
    return found


def _content_words(text: str) -> list[str]:
    return [word for word in words(_SMALL_WORDS.sub("", text)) if word not in _FUNCTION_WORDS]
