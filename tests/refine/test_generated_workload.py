from collections import Counter

from benchmarks.workload import citations

RECORDS = [
    {
        "id": f"r{number}",
        "type": "article-journal",
        "title": f"Root depth of urban limes in plot {number}",
        "author": [{"family": "Abara", "given": "Joy"}],
        "container-title": "City Forestry",
        "issued": {"date-parts": [[2018]]},
        "page": "90-104",
    }
    for number in range(150)
]


def test_the_workload_is_seeded_and_has_a_long_tail():
    made = list(citations(RECORDS, 600))
    assert made == list(citations(RECORDS, 600))
    counts = Counter(citation.truth["id"] for citation in made)
    assert (len(made), len(counts), max(counts.values()), min(counts.values())) == (600, 150, 60, 1)


def test_no_list_cites_a_paper_twice():
    listed = [(citation.source, citation.truth["id"]) for citation in citations(RECORDS, 300)]
    assert {count for (source, _), count in Counter(listed).items() if source is not None} == {1}
