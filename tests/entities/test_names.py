import pytest

from citedb.entities.names import NAMINGS, cluster_names, name_keys


def clustered(kind, *names):
    forms = [NAMINGS[kind].form(*(name if isinstance(name, tuple) else (name, ""))) for name in names]
    return cluster_names(kind, forms, name_keys(kind, forms)).tolist()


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
    ],
)
def test_names_of_one_venue_join(names):
    assert set(clustered("venue", *names)) == {0}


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
    ],
)
def test_near_misses_stay_apart(names):
    assert clustered("venue", *names) == list(range(len(names)))


def test_an_abbreviation_bridges_nothing():
    assert clustered("venue", "Journal of Physics", "Journal of Physiology", "J. Phys.", "J. Physiol.") == [0, 1, 0, 1]
    assert clustered("venue", "Journal of Marine Biology", "Journal of Molecular Biology", "JMB") == [0, 1, 2]


def test_institutions_go_by_name_and_country():
    names = ("Northeastern University", "United States"), ("Northeastern Univ", "USA"), ("Northeastern Univ", "China")
    assert clustered("institution", *names, "Washington University", "University of Washington") == [0, 0, 2, 3, 4]


def test_a_long_grant_number_is_enough_and_a_short_one_needs_its_funder():
    long = ("IIS-0326249", "NSF"), ("No. 0326249", "National Science Foundation")
    assert clustered("grant", *long, ("1234", "Royal Society"), ("1234", "Leverhulme Trust")) == [0, 0, 2, 3]
