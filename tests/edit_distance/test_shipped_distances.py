import pytest

from citedb.coref.edit_distance.model import Step, load_edit_model, names_as_text

TITLE = "Hearing loss in foundry workers"


@pytest.mark.parametrize(
    ("field", "first", "second", "match"),
    [
        ("title", TITLE, "HEARING LOSS IN FOUNDRY WOKRERS", True),
        ("title", TITLE, "Hearing loss in foun- dry workers.", True),
        ("title", f"{TITLE}. Part I", f"{TITLE}. Part II", False),
        ("title", TITLE, f"Erratum: {TITLE}", False),
        ("title", TITLE, "Hearing loss in railway workers", False),
        ("title", "汉语方言声调的比较研究与历史演变", "城市绿地对夏季气温影响的实地观测", False),
        ("authors", "Brenda Laurel, Thomas Smith", "B. Laurel, T. Smith", True),
        ("authors", "Brenda Laurel", "Laurel Brenda", True),
        ("authors", "Brenda Laurel", "K. Laurel", False),
        ("venue", "J. Am. Chem. Soc.", "Journal of the American Chemical Society", True),
        ("venue", "Proc. ICML", "Proceedings of the International Conference on Machine Learning (ICML)", True),
        ("venue", "SIGIR", "SIGCHI", False),
        ("venue", "Phys. Rev. Lett.", "Physical Review E", False),
    ],
)
def test_matches_and_near_misses(field, first, second, match):
    there, back = load_edit_model(field).log_odds([first, second], [second, first])
    assert there == back
    assert (there > 0) == match


def test_an_alignment_shows_the_edit():
    steps = load_edit_model("title").alignment("Foundry wokrers", "foundry workers")
    assert steps == [Step("copy", "foundry wo", "foundry wo"), Step("swap", "kr", "rk"), Step("copy", "ers", "ers")]


def test_no_pairs_and_very_long_strings():
    model = load_edit_model("title")
    assert len(model.log_odds([], [])) == 0
    assert model.log_odds(["word " * 100_000], ["\ud800 1" * 100_000])[0] < 0


def test_names_as_text():
    assert names_as_text([{"family": "Byron", "given": "Ada"}, {"literal": "ACM"}]) == "Ada Byron, ACM"
