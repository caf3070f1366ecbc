from citedb.entities.names import NAMINGS, cluster_names, name_keys


def clustered(kind, *names):
    forms = [NAMINGS[kind].form(*(name if isinstance(name, tuple) else (name, ""))) for name in names]
    return cluster_names(kind, forms, name_keys(kind, forms)).tolist()


def test_institutions_go_by_name_and_country():
    names = ("Northeastern University", "United States"), ("Northeastern Univ", "USA"), ("Northeastern Univ", "China")
    assert clustered("institution", *names, "Washington University", "University of Washington") == [0, 0, 2, 3, 4]


def test_a_long_grant_number_is_enough_and_a_short_one_needs_its_funder():
    long = ("IIS-0326249", "NSF"), ("No. 0326249", "National Science Foundation")
    assert clustered("grant", *long, ("1234", "Royal Society"), ("1234", "Leverhulme Trust")) == [0, 0, 2, 3]
