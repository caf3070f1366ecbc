"""The names of venues and institutions, reduced to the words that tell them apart."""

import re
from typing import NamedTuple

from citedb.entities.abbreviations import is_word
from citedb.records.text import fold, words

Words = tuple[str, ...]

FUNCTION_WORDS = frozenset(
    """the of and in on to with its from their de du la le les et en au aux sur pour der die das und fur fuer auf dem
    zum zu von vom di del della delle dei degli dell per il los las el para da do dos voor van het och og til na po
    si za sect section ser series part pt""".split()  # noqa: SIM905
)
# Written as these are, they are words; otherwise they may be a section or an abbreviation: For. Ecol., Des. Test.
_BETWEEN_WORDS = r"(?<=\w),? (?:[aeiyuvz]|an|at|des|ed|im|zur|[Ff]or|FOR)(?= \w)|(?<=\w{5}) I(?= \w{5})"
_ELISION, _POSSESSIVE, _OPENING_ARTICLE = r"\b[dlDL]['’](?=\w)", r"['’]s\b", r"^An? (?=[A-Z]\w{5})"
_SMALL_WORDS = re.compile(f"{_BETWEEN_WORDS}|{_ELISION}|{_POSSESSIVE}|{_OPENING_ARTICLE}")
_DOTTED_LETTERS = re.compile(r"\b(?:[A-Z]\.){2,}(?:[A-Z]\b)?")
_RUN_TOGETHER = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_IN_BRACKETS = r"[(\[][^()\[\]]{2,}(?:[)\]]|$)"  # A parse may have left them open.
_ACRONYM_AND_YEAR_FIRST, _ACRONYM_AND_YEAR_LAST = r"^[A-Za-z]{2,8}\W{0,2}\d{2,4}\s?:", r", [A-Z]\w{2,7}\W{0,3}\d{2,4}$"
_ASIDE = re.compile(f"{_IN_BRACKETS}|{_ACRONYM_AND_YEAR_FIRST}|{_ACRONYM_AND_YEAR_LAST}")
_SUBTITLE = re.compile(r"[:;|/]| [=–—-] |(\w{4,})\. (?=\w{3})")
SECTION = re.compile(r"[a-h]|i{1,3}|iv|\d")
MEETING = {"conf", "conference", "symp", "sympos", "symposium", "workshop", "workshops", "meeting", "congr", "congress"}
SPONSORS = frozenset(("acm", "ieee", "siam", "usenix", "ifip", "spie", "cvf"))
_FRAME = SPONSORS | {"proceedings", "proc", "procs", "annual", "annu", "international", "int", "intl", "internat"}
_NUMBER = r"\d\d+|\d+(?:st|nd|rd|th|e|eme)"
_ORDINAL = (
    r"(?:twenty|thirty|forty|fifty|sixty)(?:\w+(?:st|nd|rd|th))?|first|second|third"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th"
)
_NUMBERED, _EDITION = re.compile(_NUMBER), re.compile(f"{_NUMBER}|{_ORDINAL}")
_LEADING_EDITION = re.compile(
    rf"(?i)^(?:proc(?:eedings|s)?\b\W*)?(?:of )?(?:the )?(?:(?:{_NUMBER}|{_ORDINAL}|annual)[ -]+)*"
)
_TRAILING_YEAR = re.compile(r"(?<=[A-Za-z])\W{0,3}(?:19|20)?\d\d(?=\)?$)")
_ACRONYM = re.compile(r"\b[A-Z][A-Za-z]{1,6}[A-Z](?=\b|\d)")
_LONGEST = 300


class Title(NamedTuple):
    whole: Words
    main: Words
    """Without a subtitle."""
    spellings: tuple[Words, ...]
    """The whole, also with what is in brackets and with hyphenated words closed up."""
    stated: Words = ()
    """Acronyms that it gives for itself."""
    qualifiers: Words = ()
    """Two titles that both have some must share one: the sponsors of a meeting, the country of an institution."""

    @property
    def is_acronym(self) -> bool:
        return len(self.whole) == 1 and self.whole == self.stated


def content_words(text: str) -> Words:
    found = words(_SMALL_WORDS.sub(" ", text))
    return tuple([word for word in found if word not in FUNCTION_WORDS] or found)


def title_of(text: str, qualifiers: Words = ()) -> Title:
    """Editions have one title: years and ordinals are left out, and for a meeting "Proceedings of" too."""
    dotted, text = text[:_LONGEST], _DOTTED_LETTERS.sub(lambda run: run[0].replace(".", "") + " ", text[:_LONGEST])
    bare = _ASIDE.sub(" ", text)
    whole = content_words(bare)
    if len(whole) < 2 and len(content_words(text)) > 3 * len(whole) and not bare.isupper():
        # "Bulletin (Society for ...)" is named by its brackets.
        bare, whole = text, content_words(text)
    acronyms = () if text.isupper() and len(whole) > 3 else map(str.lower, _ACRONYM.findall(text))
    stated = tuple(word for word in acronyms if word not in SPONSORS and word not in FUNCTION_WORDS)
    subtitle = next((mark for mark in _SUBTITLE.finditer(bare) if not mark[1] or is_word(fold(mark[1]))), None)
    main = (subtitle and content_words(bare[: subtitle.end()])) or whole

    if not MEETING.isdisjoint(whole) or (stated and _of_meeting(whole, stated) == stated[:1]):
        qualifiers += tuple(word for word in whole if word in SPONSORS)
        if len(before_place := content_words(bare.partition(",")[0])) > 4:
            main = min(before_place, main, key=len)
        whole, main = (_of_meeting(name, stated) or whole for name in (whole, main))
        stated = whole if len(whole) == 1 and whole[0] in stated else stated if main != stated else ()
        return Title(whole, main, (whole,), stated, qualifiers)

    whole, main = (tuple(word for word in name if not _NUMBERED.fullmatch(word)) or name for name in (whole, main))
    stated = stated if len(whole) == 1 else tuple(word for word in stated if word not in whole)
    written = (text, dotted, bare.replace("-", ""), _RUN_TOGETHER.sub(" ", bare) if len(whole) == 1 else bare)
    others = {content_words(spelling) for spelling in written if spelling != bare} - {whole, ()}
    return Title(whole, _up_to_section(main), (whole, *sorted(others)), stated, qualifiers)


def _of_meeting(name: Words, stated: Words) -> Words:
    kept = tuple(word for word in name if word not in _FRAME and not _EDITION.fullmatch(word))
    subject = tuple(word.rstrip("0123456789") for word in kept if word not in MEETING)
    return subject if set(subject) <= set(stated) and len(kept) <= len(subject) + 1 else kept


def _up_to_section(name: Words) -> Words:
    """What follows the letter of a section only describes it."""
    return next((name[: i + 1] for i in range(1, len(name) - 1) if SECTION.fullmatch(name[i])), name)


def without_edition(name: str, title: Title) -> str:
    """The name of a series of meetings, from that of one."""
    if not title.is_acronym and MEETING.isdisjoint(title.whole):
        return name
    return _TRAILING_YEAR.sub("", _LEADING_EDITION.sub("", name)).strip(" ,") or name
