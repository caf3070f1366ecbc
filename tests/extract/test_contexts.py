import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.extract.contexts import find_contexts
from citedb.extract.entries import PrintedEntry
from citedb.extract.lines import RAISED, Label
from citedb.extract.plain import text_lines
from citedb.extract.result import Context
from tests.extract.printed import REFERENCES

NUMBERED = [f"[{number}] {text}" for number, text in enumerate(REFERENCES, 1)]
KEYED = [f"[{key}] {text}" for key, text in zip(("HM01", "HM04", "IPD+10", "Oka98", "Web15"), REFERENCES, strict=True)]
TWINS = ["Lee, A. (2001a). One. Mind, 1, 2.", "———. (2001b). Two. Mind, 3, 4.", "Lee, A. and Roy, B. (2001). Three."]


def marked_lines(text):
    """Braces enclose raised text."""
    lines = text_lines(re.sub("[{}]", "", text))
    for count, found in enumerate(re.finditer(r"\{(.*?)\}", text.replace("\f", "\n"))):
        lines.style[found.start() - 2 * count :][: len(found[1])] = RAISED
    return lines


def contexts_in(text, references):
    return find_contexts(marked_lines(text), [PrintedEntry(reference, [0]) for reference in references])


@pytest.mark.parametrize(
    ("text", "references", "cited"),
    [
        ("Rafts drift [1, 3].", NUMBERED, [1, 3]),
        ("Rafts drift [2–\n4].", NUMBERED, [2, 3, 4]),
        ("Rafts drift [2]–[4], see [5, p. 3].", NUMBERED, [2, 3, 4, 5]),
        ("Shares lie in [0, 1], as Eq. (2) shows [4].", NUMBERED, [4]),
        ("Rafts drift (1, 2) and sink (4).", NUMBERED, [1, 2, 4]),
        ("Rafts drift.{1,4-5} One covers 10{2} m{3}.", NUMBERED, [1, 4, 5]),
        ("Rafts drift [HM04, IPD+10].", KEYED, [2, 3]),
        ("Rafts drift (Hansen & Moe, 2001, 2004; Ito et al., 2010).", REFERENCES, [1, 2, 3]),
        ("As Oka-\nfor (1998) and Weber’s (2015: 3) show, it sank in 2010.", REFERENCES, [4, 5]),
        ("Rafts drift (Weber 2015).", NUMBERED, [5]),
        ("It drifts (Lee 2001b).", TWINS, [2]),
        ("It drifts (Lee 2001a,b).", TWINS, [1, 2]),
        ("It drifts (Lee and Roy 2001).", TWINS, [3]),
    ],
)
def test_markers_are_linked_to_their_references(text, references, cited):
    assert [number for number, found in enumerate(contexts_in(text, references), 1) if found] == cited


def test_a_context_is_the_sentence_and_the_page_of_its_marker():
    text = "Kelp floats. As Fig. 2 and Ito et al. show, rafts can tra-\fvel far [3]. Most sink."
    assert contexts_in(text, NUMBERED)[2] == [Context(2, "As Fig. 2 and Ito et al. show, rafts can travel far [3].")]


def test_a_reference_in_a_footnote_is_cited_where_the_note_is_called():
    lines = marked_lines(f"Kelp floats. Rafts drift.{{7}} Most sink.\n{{7}} {REFERENCES[0]}")
    lines.labels[1] = Label.FOOTNOTE
    assert find_contexts(lines, [PrintedEntry(REFERENCES[0], [1], True)]) == [[Context(1, "Rafts drift.7")]]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"[]()-,;. \n\f019²", "{2}", "Weber", "2015", "9999"])).map("".join))
def test_any_text_gives_contexts_on_its_pages(text):
    for references in NUMBERED, REFERENCES:
        found = [context for contexts in contexts_in(text, references) for context in contexts]
        assert all(context.text and 1 <= context.page <= text.count("\f") + 1 for context in found)


def test_a_context_is_short_even_where_the_text_has_no_spaces():
    (found, *_) = contexts_in("Cats" + "[1]" * 3000, NUMBERED)
    assert 0 < max(len(context.text) for context in found) < 2000
