import numpy as np
import pytest

from citedb.segment.features import encode
from citedb.segment.lexicon import known_names, name_marks
from citedb.segment.tokens import tokenise
from training.reference_lexicon import word_roles


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("J. Doe, 12(3):1-9", "J|Doe|12|3|1|9"),
        ("Phys.Rev.D66,1998a", "Phys|Rev|D|66|1998|a"),
        ("M¨uller and Pe\u0301rez", "M¨uller|and|Pe\u0301rez"),
        ("domi- nation, well-known, Jean- Paul", "domi- nation|well|known|Jean|Paul"),
        ("PlanckCollaboration, McCall, arXiv", "Planck|Collaboration|McCall|arXiv"),
        ("[4] ———. 1990, 3--5", "4|———|1990|3|5"),
        ("제22권 DNA研究", "제|22|권|DNA|研究"),
    ],
)
def test_words(text, words):
    tokens = tokenise([text])
    assert "|".join(text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)) == words


def test_a_word_is_known_despite_case_accents_and_line_breaks():
    *same, other = tokenise(["Müller", "MULLER", "M¨uller", "Mul-\nler", "Miller"]).words
    assert len(set(same)) == 1
    assert other not in same


def test_the_longest_name_is_marked_and_none_crosses_texts():
    names = known_names({"venue": ["Phys. Rev.", "Phys. Rev. Lett.", "Mind"]})
    marks = name_marks(tokenise(["in PHYS REV LETT and Mind, Phys", "Rev"]), [names])
    assert marks.tolist() == [0, 1, 2, 6, 0, 5, 0, 0]


def test_sharing_parts_does_not_change_a_tokens_features():
    tables = word_roles({"family": ["Doe", "Roe"]}), [known_names({"place": ["New York"]})]
    texts = ["J. Doe, “Cats”, New York, 1990", "R. Roe (1990) New cats, 1990-1995", "x" * 300 + "!?" * 50]

    def features(batch):
        encoded = encode(tokenise(batch), *tables)
        by_part = np.split(encoded.keys, encoded.starts[1:-1])
        return [[by_part[part].tolist() for part in parts] for parts in encoded.parts]

    assert features(texts) == [token for text in texts for token in features([text])]
