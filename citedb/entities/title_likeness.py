"""Whether two titles name one venue or institution, and the keys by which they find each other."""

from citedb.entities.abbreviations import MISMATCH, cost, fits
from citedb.entities.titles import MEETING, SECTION, SPONSORS, Title, Words

_SAME, _SAME_ACRONYM, _DIFFERENT = 4.0, 3.8, -5.0
_STATED_ACRONYM, _WITHOUT_SUBTITLE, _INITIALS, _WORDS_LEFT_OUT = 1.4, 1.2, 0.7, 0.4
_UNTELLING = ("jou", "int", "uni", "con", "ins")
_BODIES = ("univ", "inst", "foundation", "council", "agency", "office", "department", "laborator")
_PERIODICALS = ("journal", "rev", "rivista", "bull", "quarterly", "zeitschrift", "annal")


def initials(title: Title) -> set[str]:
    """What its acronym may be. Short ones fit too many names."""
    letters = "".join(word[0] for word in title.main)
    guesses = {letters, f"i{letters}", letters[1:]} if not MEETING.isdisjoint(title.main) else {letters}
    if title.main[0] in ("advances", "adv", *SPONSORS):
        guesses.add(letters[1:])
    shortest = 3 if letters[0] == "j" or any(word.startswith(_BODIES + _PERIODICALS) for word in title.main) else 4
    return {guess for guess in guesses if len(title.main) > 2 and len(guess) >= shortest}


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
    if weight < _SAME_ACRONYM and not set(a.stated).isdisjoint(b.stated) and _are_alike(a.whole, b.whole):
        weight = _SAME_ACRONYM
    if weight < 0 and (a.main != a.whole or b.main != b.whole):
        is_section = SECTION.fullmatch(a.main[-1])
        nearest = min(cost(a.main, b.whole), cost(a.whole, b.main), cost(a.main, b.main) if is_section else MISMATCH)
        is_bare = a.is_acronym or b.is_acronym
        weight = _SAME - nearest if is_section else (_INITIALS if is_bare else _WITHOUT_SUBTITLE) - 0.4 * nearest
    if weight < 0 and a.is_acronym != b.is_acronym:
        (acronym,), name = (a.whole, b) if a.is_acronym else (b.whole, a)
        weight = _STATED_ACRONYM if acronym in name.stated else _INITIALS if acronym in initials(name) else weight
    if weight < 0 and (_leaves_words_out(a, b) or _leaves_words_out(b, a)):
        weight = _WORDS_LEFT_OUT
    return max(weight, _DIFFERENT)


def _are_alike(a: Words, b: Words) -> bool:
    """Whether nearly all words are shared. A workshop at a conference states the conference's acronym too."""
    first, second = ({word[:4] for word in name if word not in ("conf", "conference")} for name in (a, b))
    return len(first & second) >= 2 and len(first ^ second) <= 1 and "work" not in first ^ second


def _leaves_words_out(short: Title, full: Title) -> bool:
    """Abbreviations written as one word do so freely ("AnnPerugia"). Others do only if they are long, since
    "J. Phys. Chem." is not the Journal of Physical Chemistry Letters."""
    parts = short.spellings[-1] if len(short.whole) == 1 else short.whole
    is_telling = len(parts) > 1 and len(short.whole[0]) >= 5 if len(short.whole) == 1 else len(parts) >= 5
    if not is_telling or len(parts) >= len(full.whole) or not fits(parts[0], full.whole[0]):
        return False
    remaining = iter(full.whole)
    sections = [[word for word in name if SECTION.fullmatch(word)] for name in (short.whole, full.whole)]
    return all(any(fits(part, word) for word in remaining) for part in parts) and sections[0] == sections[1]
