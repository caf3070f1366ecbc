from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx
import pytest
from citedb.pipeline import api

from citedb.errors import UsageError
from citedb.mining.catalogue import REPORTS, run_report
from citedb.mining.charts import save_chart
from citedb.mining.question import Question
from citedb.store.database import reading, writing
from tests.mining.small_graph import LISTED, PAPERS, build, edges, families, record, references, year

CITED = Counter([cited for _, cited in edges()] + LISTED)
BY_OTHERS = Counter([cited for citing, cited in edges() if not families(citing) & families(cited)] + LISTED)
PEOPLE = {family for number in PAPERS for family in families(number)}


@pytest.fixture(scope="module")
def graph(shared_db, tmp_path_factory):
    return shared_db, build(shared_db, tmp_path_factory.mktemp("graph") / "in")


def table(graph, name, key, value, **options):
    return {row[key]: row[value] for row in api.report(name, graph[0], limit=1000, **options)}


def by_id(graph, counts):
    return {graph[1][number]: count for number, count in counts.items()}


def test_most_cited_papers(graph):
    assert table(graph, "papers", "id", "citations") == by_id(graph, CITED)
    assert table(graph, "papers", "id", "citations", by_work=True) == by_id(graph, CITED)
    assert table(graph, "wanted", "id", "citations") == by_id(graph, CITED)
    assert table(graph, "papers", "id", "citations", without_self=True) == by_id(graph, BY_OTHERS)
    assert [row["citations"] for row in api.report("papers", graph[0], limit=3)] == [n for _, n in CITED.most_common(3)]
    sums = api.sql("SELECT cited_id, sum(confidence) AS total FROM citations GROUP BY cited_id", graph[0])
    assert table(graph, "papers", "id", "expected") == pytest.approx(
        {r["cited_id"]: r["total"] for r in sums}, abs=0.06
    )


def test_filters_choose_the_papers(graph):
    venue = record(0)["container-title"]
    for options, is_chosen in (
        ({"years": "2001-2002"}, lambda n: year(n) in (2001, 2002)),
        ({"person": "quarles"}, lambda n: "Quarles" in families(n)),
        (
            {"venue": venue.upper(), "years": "-2005"},
            lambda n: record(n)["container-title"] == venue and year(n) <= 2005,
        ),
    ):
        expected = {number: count for number, count in CITED.items() if is_chosen(number)}
        assert table(graph, "papers", "id", "citations", **options) == by_id(graph, expected)
    with pytest.raises(UsageError, match="choose one by its id"):
        api.report("papers", graph[0], person="Zdenka")


@pytest.mark.parametrize(("without_self", "counts"), [(False, CITED), (True, BY_OTHERS)])
def test_people_venues_and_h_index(graph, without_self, counts):
    written = {f"Zdenka {family}": [counts[n] for n in PAPERS if family in families(n)] for family in PEOPLE}
    totals = {name: sum(cited) for name, cited in written.items()}
    assert table(graph, "people", "name", "citations", without_self=without_self) == totals
    indexes = {name: max(h for h in range(25) if sum(n >= h for n in cited) >= h) for name, cited in written.items()}
    assert table(graph, "h-index", "name", "h_index", without_self=without_self) == indexes
    venues = Counter(record(number)["container-title"] for number in counts.elements())
    assert table(graph, "venues", "name", "citations", without_self=without_self) == venues


def test_pagerank_is_that_of_networkx(graph):
    network = networkx.DiGraph([*edges(), *(("list", number) for number in LISTED)])
    expected = networkx.pagerank(network, tol=1e-12, max_iter=500)
    del expected["list"]
    assert table(graph, "pagerank", "id", "pagerank") == pytest.approx(by_id(graph, expected))


def test_cocitation_and_coupling_in_reports_and_views(graph):
    db, ids = graph
    lists = [*map(references, PAPERS), LISTED]
    together = Counter(tuple(sorted((ids[a], ids[b]))) for cited in lists for a, b in combinations(cited, 2))
    shared = +Counter(
        {tuple(sorted((ids[a], ids[b]))): len({*lists[a]} & {*lists[b]}) for a, b in combinations(PAPERS, 2)}
    )
    for name, unit, expected in (("cocitation", "together", together), ("coupling", "shared", shared)):
        view = api.sql(f"SELECT * FROM {name}s WHERE first_id < second_id", db)
        for rows in api.report(name, db, limit=1000), view:
            assert {(row["first_id"], row["second_id"]): row[unit] for row in rows} == expected
        assert [row[unit] for row in api.report(name, db, limit=5)] == [n for _, n in expected.most_common(5)]


def test_years_and_rising(graph):
    made = Counter(year(citing) for citing, _ in edges())
    assert table(graph, "years", "year", "citations") == made
    assert set(table(graph, "years", "year", "papers").values()) == {3}
    top = api.report("rising", graph[0])[0]
    assert (top["id"], top["recent"], top["earlier"]) == (graph[1][17], 6, 0)


def test_coauthor_groups(graph):
    groups = {
        frozenset(name.split()[1] for name in row["busiest"].split("; ")) for row in api.report("groups", graph[0])
    }
    assert groups == {frozenset(("Quarles", "Obuyanov", "Fenwright")), frozenset(("Threlkeld", "Vasconcel"))}


def test_suggestions_are_cited_beside_the_paper_s_references(graph):
    own = set(references(12))
    beside = {n for cited in [*map(references, PAPERS), LISTED] if own & set(cited) for n in cited}
    expected = {graph[1][n] for n in beside - own - {12} if year(n) <= year(12)}
    assert set(table(graph, "suggest", "id", "score", paper=graph[1][12])) == expected


def test_outliers_and_quality(graph):
    found = api.report("outliers", graph[0])
    assert [row["id"] for row in found if row["kind"] == "cites the future"] == [graph[1][4]]
    own = CITED - BY_OTHERS
    heavy = {number for number, count in own.items() if count >= 5 and 2 * count >= CITED[number]}
    assert {row["id"] for row in found if row["kind"] == "cited by its authors"} == {graph[1][n] for n in heavy}
    quality = table(graph, "quality", "measure", "count")
    assert (quality["papers without doi"], quality["papers without year"]) == (len(PAPERS), 0)
    assert quality["citations of oneself"] == own.total()


def test_a_person_s_topic_shares_add_up(graph):
    rows = api.report("expertise", graph[0], person="Quarles", topics=2)
    assert {row["papers"] for row in rows} == {sum("Quarles" in families(number) for number in PAPERS)}
    assert sum(row["share"] for row in rows) == pytest.approx(1, abs=0.06)
    assert sum(table(graph, "topics", "topic", "share", topics=3).values()) == pytest.approx(1, abs=0.01)


def test_charts_are_drawn(graph):
    with reading(graph[0]) as connection:
        for name in (name for name, entry in REPORTS.items() if "--plot" in entry.options):
            save_chart(run_report(connection, name, Question()).chart, "$\\unbalanced{$", Path(f"{name}.svg"))
            assert "<svg" in Path(f"{name}.svg").read_text()


def test_every_report_runs_on_an_empty_database(db):
    with writing(db):
        pass
    for name in REPORTS.keys() - {"suggest", "quality"}:
        assert api.report(name, db) == api.report(name, db, years="1990") == []
