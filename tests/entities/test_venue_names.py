import pytest

from citedb.entities.spellings import Spellings
from citedb.entities.stored import Spelling


def grouped(*names):
    return Spellings("venue", {Spelling(name, ""): 1 for name in names}).group([])


def clustered(*names):
    return grouped(*names).clusters


@pytest.mark.parametrize(
    "names",
    [
        ("Journal of Machine Learning Research", "J. Mach. Learn. Res.", "JMLR", "J MACH LEARN RES"),
        ("Physical Review B", "Phys. Rev. B", "Physical Review B: Condensed Matter", "Phys Rev B Condens Matter"),
        ("Proceedings of the National Academy of Sciences", "Proc. Natl. Acad. Sci.", "PNAS", "P NATL ACAD SCI"),
        (
            "Proceedings of the Eighteenth International Conference on Machine Learning",
            "Proc. 25th Int. Conf. Mach. Learn.",
            "International Conference on Machine Learning (ICML 2010)",
            "ICML '08",
            "Proc. ICML",
        ),
        ("Proceedings of the 23rd Annual ACM SIGIR Conference on Information Retrieval", "SIGIR 2004", "ACM SIGIR"),
        ("Advances in Neural Information Processing Systems 14", "Adv. Neural Inf. Process. Syst.", "NIPS"),
        (
            "STOC ’04: Proceedings of the thirty-sixth annual ACM symposium on Theory of computing",
            "Proceedings of the Forty-first Annual ACM Symposium on Theory of Computing, STOC ’09",
            "36th ACM Symp. on Theory of Computing (STOC’04",
            "STOC",
        ),
        ("Zeitschrift für Physik", "Z. Phys."),
        ("Journal of Wetland Restoration and Environmental Management", "J WETLAND RESTOR ENV"),
        ("Peatlands", "PEATLANDS-BASEL", "Peatlands (Basel, Switzerland)"),
        ("Proceedings of the National Academy of Sciences of the USA", "Proc Natl Acad Sci", "P NATL ACAD SCI USA"),
        ("IEEE Transactions on Soil Mechanics", "Soil Mechanics, IEEE Transactions on", "IEEE T SOIL MECH"),
        ("Transactions of the Nordic Society of Peat Engineers", "Trans. NSPE"),
        ("Conference on Computational Soil Theory (COST)", "9th Conference on Soil Theory (COST 2011)", "Proc. COST"),
        (
            "International Conference on Peat and Moss Statistics (ICPMS)",
            "Peat and Moss Statistics, 4th International Conference, ICPMS 2009, Oulu, Finland, May 4-6, 2009",
            "JMLR W&CP 19: Proceedings of the 6th International Conference on Peat and Moss Statistics",
            "ICPMS, LNCS 7568",
        ),
    ],
)
def test_names_of_one_venue_join(names):
    assert set(clustered(*names)) == {0}


@pytest.mark.parametrize(
    "names",
    [
        ("Phys. Rev. A", "Phys. Rev. B", "Physical Review", "Physical Review Letters"),
        ("SIGIR", "SIGCHI"),
        ("J. Phys. Chem.", "Journal of Physical Chemistry Letters", "J. Chem. Phys."),
        ("Cell", "Cells", "Cellulose"),
        ("Journal of Physics: Condensed Matter", "Journal of Physics: Conference Series"),
        ("J Comp Physiol [A]", "J Comp Physiol [B]"),
        ("ACM Symposium on Applied Computing", "IEEE Symposium on Applied Computing"),
        ("International Conference on Computer Vision", "European Conference on Computer Vision"),
        ("International Journal of Cancer", "Journal of Cancer"),
        ("Machine Learning", "International Conference on Machine Learning (ICML)"),
        ("Journal of Machine Learning Research", "Journal of Machine Learning Research - Proceedings Track"),
        ("Lecture Notes in Computer Science", "Lecture Notes in Computer Science 12: 3rd Workshop on Peat Models"),
        ("Science", "Computer Science", "iScience"),
    ],
)
def test_near_misses_stay_apart(names):
    assert clustered(*names) == list(range(len(names)))


def test_an_abbreviation_bridges_nothing():
    assert clustered("Journal of Physics", "Journal of Physiology", "J. Phys.", "J. Physiol.") == [0, 1, 0, 1]
    assert clustered("Journal of Marine Biology", "Journal of Molecular Biology", "JMB") == [0, 1, 2]


@pytest.mark.parametrize(
    ("shown", "names"),
    [
        ("Journal of Field Ecology", ("J Field Ecology", "JOURNAL OF FIELD ECOLOGY", "Journal of Field Ecology")),
        ("Conference on Soil Theory (COST)", ("COST", "Proc. of the 9th Conference on Soil Theory (COST 2011)")),
        (
            "ACM Symposium on Peat Models (SOPM)",
            ("SOPM '04: Proceedings of the sixth annual ACM Symposium on Peat Models",),
        ),
        ("Proceedings of the IEEE", ("P IEEE", "Proc. IEEE", "Proceedings of the IEEE")),
    ],
)
def test_a_venue_is_shown_by_its_fullest_name_without_the_edition(shown, names):
    assert [description.name for description in grouped(*names).descriptions.values()] == [shown]


def test_any_text_is_a_name():
    odd = (
        "of the",
        "(",
        "Proc.",
        "2nd",
        "[]",
        "ACM",
        "地理学报",
        "LNCS",
        "ICML 2004, May 4, 2004",
        "a-" * 200,
        "A: " * 99,
    )
    assert all(description.name for description in grouped(*odd).descriptions.values())
