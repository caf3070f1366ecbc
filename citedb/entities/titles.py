"""The names of venues and institutions, reduced to the words that tell them apart."""

import re
from typing import NamedTuple

from citedb.entities.abbreviations import MISMATCH, cost, fits, is_word
from citedb.text import fold, words

Words = tuple[str, ...]

FUNCTION_WORDS = frozenset(
    """the of and in on to with its from their de du la le les et en au aux sur pour der die das und fur fuer auf dem
    zum zu von vom di del della delle dei degli dell per il los las el para da do dos voor van het och og til na po
    si za sect section ser series part pt""".split()  # noqa: SIM905
)
# Written as these are, they are words; otherwise they may be a section or an abbreviation: For. Ecol., Des. Test.
_SMALL_WORDS = re.compile(
    r"(?<=\w),? (?:[aeiyuvz]|an|at|des|ed|im|zur|[Ff]or|FOR)(?= \w)|\b[dlDL]['’](?=\w)|['’]s\b|^An? (?=[A-Z]\w{5})"
    r"|(?<=\w{5}) I(?= \w{5})"
)
_DOTTED_LETTERS = re.compile(r"\b(?:[A-Z]\.){2,}(?:[A-Z]\b)?")
_RUN_TOGETHER = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ASIDE = re.compile(r"[(\[][^()\[\]]{2,}[)\]]")
_SUBTITLE = re.compile(r"[:;|/]| [=–—-] |(\w{4,})\. (?=\w{3})")
_SECTION = re.compile(r"[a-h]|i{1,3}|iv|\d")
_FRAME = frozenset(("proceedings", "proc", "procs", "annual", "annu", "international", "int", "intl", "internat"))
_MEETING = re.compile(r"conf(erence)?|symp(os|osium)?|workshops?|meeting|congr(ess)?|colloq(uium)?")
_SPONSORS = frozenset(("acm", "ieee", "siam", "usenix", "ifip", "spie", "cvf"))
_EDITION = re.compile(
    r"\d\d+|\d+(st|nd|rd|th|e|eme)|(twenty|thirty|forty|fifty|sixty)(\w+(st|nd|rd|th))?|first|second|third"
    r"|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th"
)
_ACRONYM = re.compile(r"\b[A-Z][A-Za-z]{1,6}[A-Z](?=\b|\d)")
_LONGEST = 300

_SAME, _WITHOUT_SUBTITLE, _STATED_ACRONYM, _INITIALS, _WORDS_LEFT_OUT, _DIFFERENT = 4.0, 1.2, 1.4, 0.7, 0.4, -5.0
_UNTELLING = ("jou", "int", "uni", "con", "ins")


class Title(NamedTuple):
    whole: Words
    main: Words
    """Without a subtitle."""
    spellings: tuple[Words, ...]
    """The whole, also with what is in brackets and with hyphenated words closed up."""
    stated: Words = ()
    """Acronyms that it contains."""
    qualifiers: Words = ()
    """Two titles that both have some must share one: the sponsors of a meeting, the country of an institution."""

    @property
    def is_acronym(self) -> bool:
        return len(self.whole) == 1 and self.whole == self.stated


def content_words(text: str) -> Words:
    found = words(_SMALL_WORDS.sub(" ", text))
    return tuple([word for word in found if word not in FUNCTION_WORDS] or found)


def title_of(text: str, qualifiers: Words = ()) -> Title:
    """Editions of a meeting have one title: years, ordinals and "Proceedings of" are left out."""
    dotted, text = text[:_LONGEST], _DOTTED_LETTERS.sub(lambda run: run[0].replace(".", "") + " ", text[:_LONGEST])
    bare = _ASIDE.sub(" ", text)
    whole = content_words(bare)
    if len(whole) < 2 and len(content_words(text)) > 3 * len(whole) and not bare.isupper():
        # "Bulletin (Society for ...)" is named by its brackets.
        bare, whole = text, content_words(text)
    acronyms = () if text.isupper() and len(whole) > 3 else [word.lower() for word in _ACRONYM.findall(text)]
    stated = tuple(word for word in acronyms if word not in _SPONSORS and word not in FUNCTION_WORDS)
    subtitle = next((mark for mark in _SUBTITLE.finditer(bare) if not mark[1] or is_word(fold(mark[1]))), None)
    main = (subtitle and content_words(bare[: subtitle.end()])) or whole
    others = set()
    undated = tuple(word for word in whole if not _EDITION.fullmatch(word) and word not in _FRAME)
    is_meeting = any(map(_MEETING.fullmatch, whole))
    if is_meeting or (stated and set(undated) <= {*stated, *_SPONSORS}):
        qualifiers += tuple(word for word in whole if word in _SPONSORS)
        short = content_words(bare.partition(",")[0])
        whole, main = (
            _of_meeting(name, stated) or whole
            for name in (whole, min(short, main, key=len) if len(short) > 4 else main)
        )
        stated = whole if len(whole) == 1 and whole[0] in acronyms else stated
    else:
        whole, main = (
            tuple(word for word in name if len(word) != 4 or not word.isdigit()) or name for name in (whole, main)
        )
        stated = stated if len(whole) == 1 else tuple(word for word in stated if word not in whole)
        main = _up_to_section(main)
        written = (text, dotted, bare.replace("-", ""), _RUN_TOGETHER.sub(" ", bare) if len(whole) == 1 else bare)
        others = {content_words(spelling) for spelling in written if spelling != bare} - {whole, ()}
    return Title(whole, main, (whole, *sorted(others)), stated, qualifiers)


def _of_meeting(name: Words, stated: Words) -> Words:
    kept = tuple(word for word in name if not (_EDITION.fullmatch(word) or word in _FRAME or word in _SPONSORS))
    subject = tuple(word for word in kept if not _MEETING.fullmatch(word))
    if set(subject) <= set(stated):
        return tuple(re.sub(r"\d+$", "", word) for word in subject)
    return kept


def _up_to_section(name: Words) -> Words:
    """What follows the letter of a section only describes it."""
    return next((name[: i + 1] for i in range(1, len(name) - 1) if _SECTION.fullmatch(name[i])), name)


def initials(title: Title) -> set[str]:
    """What its acronym may be. Short ones fit too many names."""
    letters = "".join(word[0] for word in title.main)
    guesses = {letters, f"i{letters}", letters[1:]} if any(map(_MEETING.fullmatch, title.main)) else {letters}
    if title.main[0] in ("advances", "adv", *_SPONSORS):
        guesses.add(letters[1:])
    return {guess for guess in guesses if len(title.main) > 2 and len(guess) >= 4 - guess.startswith("j")}


def title_keys(title: Title) -> set[str]:
    keys = {*map("".join, title.spellings), "".join(title.main), *title.stated, *initials(title)}
    for name in {*title.spellings, title.main}:
        letters = "".join(word[0] for word in name)
        starts = [word[:3] for word in name if len(word) > 2 and not word.startswith(_UNTELLING)]
        keys.update(f"{letters} {start}" for start in starts[-3:] if len(name) > 1)
        keys.update(f"{letters[0]}-{start}" for start in (starts[:3] + starts[-1:]) if len(name) > 1)
    return keys


def title_weight(a: Title, b: Title) -> float:
    """Like log-odds that the two name one thing."""
    if a.qualifiers and b.qualifiers and not set(a.qualifiers) & set(b.qualifiers):
        return _DIFFERENT
    weight = _SAME - min(cost(x, y) for x in a.spellings for y in b.spellings)
    if weight < 0 and (a.main != a.whole or b.main != b.whole):
        is_section = _SECTION.fullmatch(a.main[-1])
        nearest = min(cost(a.main, b.whole), cost(a.whole, b.main), cost(a.main, b.main) if is_section else MISMATCH)
        weight = (_SAME if is_section else _WITHOUT_SUBTITLE) - nearest * (1 if is_section else 0.4)
    if weight < 0 and a.is_acronym != b.is_acronym:
        (acronym,), name = (a.whole, b) if a.is_acronym else (b.whole, a)
        weight = _STATED_ACRONYM if acronym in name.stated else _INITIALS if acronym in initials(name) else weight
    if weight < 0 and (_leaves_words_out(a, b) or _leaves_words_out(b, a)):
        weight = _WORDS_LEFT_OUT
    return max(weight, _DIFFERENT)


def _leaves_words_out(short: Title, full: Title) -> bool:
    """Abbreviations written as one word do so freely ("AnnPerugia"). Others do only if they are long, since
    "J. Phys. Chem." is not the Journal of Physical Chemistry Letters."""
    parts = short.spellings[-1] if len(short.whole) == 1 else short.whole
    is_telling = len(parts) > 1 and len(short.whole[0]) >= 5 if len(short.whole) == 1 else len(parts) >= 5
    if not is_telling or len(parts) >= len(full.whole) or not fits(parts[0], full.whole[0]):
        return False
    remaining = iter(full.whole)
    sections = [[word for word in name if _SECTION.fullmatch(word)] for name in (short.whole, full.whole)]
    return all(any(fits(part, word) for word in remaining) for part in parts) and sections[0] == sections[1]


def title_fullness(title: Title) -> int:
    return sum(map(len, title.main))
