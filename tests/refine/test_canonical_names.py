from citedb.refine.canonical_names import with_details


def test_details_go_to_the_right_one_of_two_namesakes_and_to_a_double_name():
    names = [{"family": "Li", "given": "X."}, {"family": "Li", "given": "Y."}, {"family": "Ruiz", "given": "E."}]
    others = [
        {"family": "Li", "given": "Yan", "scopus-id": "2"},
        {"family": "Li", "given": "Xin", "scopus-id": "1"},
        {"family": "Ruiz Cabrera", "given": "Elena", "scopus-id": "3"},
    ]
    assert with_details(names, others) == [name | {"scopus-id": str(i)} for i, name in enumerate(names, 1)]
