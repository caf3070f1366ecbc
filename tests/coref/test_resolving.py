import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import orjson
import pytest
from citedb.pipeline.cli.commands.explain import explain as explain_command
from hypothesis import given, settings
from hypothesis import strategies as st

from citedb.coref.learning import adapted, cluster_scores
from citedb.coref.model import load_pair_model
from citedb.coref.partition import given_partition, scored_graph
from citedb.errors import InputError, UsageError
from citedb.records.mentions import MentionTable, as_read
from citedb.refine.explain import explain
from citedb.refine.resolve import prepare, refine, resolve
from citedb.settings.root import Settings

SETTINGS = Settings(workers=1)
FULL = "Ferrand, M., & Osei, K. (2004). Salt transport in tidal marshes. Journal of Coastal Physics, 18(2), 211-230."
REPORT = "M. Ferrand and K. Osei. Salt transport in tidal marshes. Technical Report TR-03-17, Leeds University, 2003."
BARE = "Ferrand and Osei. Salt transport in tidal marshes."
SAME = [
    'M. Ferrand and K. Osei, "Salt transport in tidal marshes," J. Coast. Phys., vol. 18, pp. 211-230, 2004.',
    "M. Ferrand and K. Osei, J. Coast. Phys. 18, 211 (2004).",
    "Ferrand M, et al. Salt trans- port in tidal marhses. J Coast Phys 2004;18:211-30.",
    BARE,
]
DIFFERENT = [
    REPORT,
    "M. Ferrand and K. Osei, J. Coast. Phys. 18, 745 (2004).",
    "Ferrand, M., & Osei, K. (2004). Erratum: Salt transport in tidal marshes. Journal of Coastal Physics, 18(4), 590.",
    "Ferrand, M., & Osei, K. (2004). Salt transport in tidal marshes II. Journal of Coastal Physics, 18(2), 231-250.",
    "Ferrand, M., & Osei, K. (2004). Heat storage in mangrove soils. Journal of Coastal Physics, 18(3), 377-391.",
    "Quill, R. (2005). Salt transport in tidal marshes. Estuary Reviews, 7, 12-19.",
]


def batch_of(items):
    return prepare(MentionTable.of(items), SETTINGS)


def resolved(items):
    return resolve(batch_of(items), SETTINGS)


def strangers(count):
    rng = random.Random(0)

    def word():
        return "".join(rng.choice("bdfgklmnprst") + rng.choice("aeiou") for _ in range(4))

    return [
        f"A. {word().title()}. {word().title()} {word()} {word()}. J. Coast. Phys., {n % 40}:{n}-{n + 9}, 2004."
        for n in range(count)
    ]


@pytest.mark.parametrize("other", SAME + DIFFERENT)
def test_a_pair_alone_and_among_strangers(other):
    for crowd in ([], strangers(300)):
        papers = resolved([FULL, other, *crowd]).paper_of
        assert (papers[0] == papers[1]) == (other in SAME)
        assert len(set(papers[2:])) == len(crowd)


def test_order_and_workers_change_nothing():
    texts = [FULL, FULL, *SAME, *DIFFERENT, *strangers(30)]

    def outcome(texts, mapper):
        found = resolve(batch_of(texts), Settings(workers=2), mapper)
        return sorted(zip(texts, found.paper_of, found.mentions.confidence, found.mentions.exemplar, strict=True)), (
            found.paper_records
        )

    with ThreadPoolExecutor(2) as pool:
        assert outcome(random.Random(1).sample(texts, len(texts)), pool.map) == outcome(texts, map)


def test_sparse_mentions_do_not_bridge_two_versions():
    sparse = [
        f"{names}. Salt transport in tidal marshes{end}"
        for names in ("Ferrand and Osei", "M. Ferrand, K. Osei", "Ferrand M, Osei K")
        for end in (".", "", ". 2004.", " (2003)")
    ]
    found = resolved([FULL, REPORT, *sparse])
    journal, report = found.paper_of[:2]
    assert journal != report
    assert {journal, report} in map(set, found.versions)


def test_parts_and_errata_are_not_versions():
    assert not resolved([FULL, *DIFFERENT[2:]]).versions


def test_different_dois_stay_apart_even_among_many_mentions_without():
    variants = [f"[{n}] {FULL}" for n in range(40)]
    papers = resolved([f"{FULL} doi:10.5555/jcp.211", f"{FULL} doi:10.5555/jcp.999", *variants]).paper_of
    assert papers[0] != papers[1]
    assert len(set(papers)) == 2


def test_a_given_partition_is_kept():
    found = refine(given_partition(batch_of([FULL, FULL, DIFFERENT[-1]]), np.array([7, 3, 7]), SETTINGS), SETTINGS)
    assert found.paper_of[0] == found.paper_of[2] != found.paper_of[1]


def test_a_much_cited_paper_costs_few_comparisons():
    batch = batch_of([f"[{n}] {(FULL, *SAME)[n % 5]}" for n in range(2000)])
    graph = scored_graph(batch, SETTINGS)
    assert len(set(graph.clusters())) == 1
    assert len(graph.codes) < 6 * len(batch.mentions)


def test_mentions_that_name_nothing_stay_alone():
    assert len(set(resolved(["Ibid.", "Ibid.", "", "", {}, {}]).paper_of)) == 6


def test_an_empty_batch():
    assert resolved([]).paper_records == []
    assert len(batch_of([]).keys(np.arange(0))[0]) == 0


def test_a_close_call_is_less_sure_and_is_queued():
    sure, torn = resolved([FULL, SAME[0]]), resolved([FULL, REPORT, BARE])
    assert sure.mentions.confidence.min() > 0.95
    assert not sure.doubtful
    assert torn.mentions.confidence[2] < 0.9
    assert any(2 in pair[:2] for pair in torn.doubtful)


def test_records_lead_the_exemplars_and_repeats_come_last():
    record = {"title": "Salt transport in tidal marshes", "author": [{"family": "Ferrand"}, {"family": "Osei"}]}
    chosen = resolved([*[FULL] * 12, SAME[1], record]).mentions.exemplar
    assert (chosen.sum(), chosen[0], chosen[-2], chosen[-1]) == (8, True, True, True)


def test_joined_batches_are_one_batch():
    whole, parts = batch_of([FULL, *SAME, REPORT]), batch_of([FULL, SAME[0]]).beside(batch_of([*SAME[1:], REPORT]))
    assert np.array_equal(*(each.keys(np.arange(len(SAME) + 2)) for each in (whole, parts)))
    assert resolve(whole, SETTINGS).paper_records == resolve(parts, SETTINGS).paper_records


def test_inherited_fields_count():
    inherited = {"author": [{"family": "Ferrand", "given": "M."}, {"family": "Osei", "given": "K."}]}
    mentions = MentionTable.of(["———. J. Coast. Phys. 18, 211 (2004)."])
    mentions.inherited[0] = as_read(inherited)
    batch = prepare(mentions, SETTINGS)
    assert orjson.loads(resolve(batch, SETTINGS).mentions.record[0])["author"] == inherited["author"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text(st.characters(codec="utf-8")), max_size=3), st.integers(1, 300))
def test_any_text_resolves(texts, repeats):
    records = [dict.fromkeys(("title", "page", "volume", "DOI", "container-title"), text * repeats) for text in texts]
    found = resolved([*texts, *(FULL + text for text in texts), *records, *records])
    assert ((found.mentions.confidence >= 0) & (found.mentions.confidence <= 1)).all()
    assert len(found.paper_of) == 4 * len(texts)


@pytest.mark.parametrize(
    ("other", "decision"),
    [(SAME[1], "same paper"), (REPORT, "versions of one work"), (DIFFERENT[4], "different papers")],
)
def test_an_explanation_adds_up(other, decision):
    found = explain(MentionTable.of([FULL]), MentionTable.of([other]), SETTINGS)
    assert found["decision"] == decision
    assert (found["weight"] > 0) == (decision == "same paper")
    assert sum(found["contributions"].values()) == pytest.approx(found["weight"], abs=0.02)


def test_the_explain_command(capsys):
    explain_command(f"{FULL} doi:10.5555/a.1", f"{SAME[2]} doi:10.5555/b.2")
    printed = capsys.readouterr().out
    assert "they have different identifiers" in printed
    assert "Journal of Coastal Physics" in printed


def test_a_model_learns_a_users_convention(tmp_path):
    texts, clusters = [], []
    for number, text in enumerate(strangers(60)):
        texts += [text, f"{text.partition('J. Coast')[0]}Technical Report TR-{number}, Leeds University, 2003."]
        clusters += [number, number]
    adapted(load_pair_model(), batch_of(texts[:80]), clusters[:80]).save(tmp_path / "mine.npz")
    unseen = batch_of([*texts[80:], FULL, *DIFFERENT[4:]])
    before, after = (
        cluster_scores([*clusters[80:], -1, -2, -3], resolve(unseen, chosen).paper_of.tolist())["pair_f1"]
        for chosen in (SETTINGS, Settings(coref={"model": tmp_path / "mine.npz"}))
    )
    assert before < 70
    assert after == 100


def test_nothing_to_learn_and_a_wrong_model_file_are_clear_errors(tmp_path):
    with pytest.raises(InputError, match="nothing to learn"):
        adapted(load_pair_model(), batch_of([FULL, REPORT]), [1, 2])
    (tmp_path / "model.npz").write_text("no model")
    with pytest.raises(UsageError, match="not a pair model"):
        load_pair_model(tmp_path / "model.npz")


def test_cluster_scores():
    assert cluster_scores("aaabc", "xxyyz") == {"pair_f1": 40.0, "precision": 50.0, "recall": 33.33, "exact": 33.33}
    assert cluster_scores("aaa", "xxy", "sst")["recall"] == 0


def test_a_much_cited_version_does_not_crowd_out_the_other():
    journal = [f"{FULL} Cited in chapter {n}." for n in range(40)]
    reports = [REPORT, "Ferrand M, Osei K (2004) Salt transport in tidal marshes. Tech. Rep. TR-03-17, Univ. of Leeds"]
    papers = resolved([*reports, *journal]).paper_of
    assert papers[0] == papers[1] != papers[2]


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ({"title": "Salt transport in tidal lagoons", "other-ids": ["eric:ED2"]}, False),
        ({"title": "Salt transport in tidal lagoons", "other-ids": ["eric:ED1"]}, True),
        ({"title": "Salt transport in tidal lagoons", "other-ids": ["wos:2"]}, True),
        ({"title": "Salt transport in tidal marhses", "other-ids": ["eric:ED2"]}, True),
    ],
)
def test_two_numbers_of_one_database_with_two_titles_are_two_papers(other, is_same):
    """The abstracts of a meeting can share their authors, their page and the DOI of the whole supplement."""
    place = {"author": [{"family": "Osei"}], "container-title": "Mind", "volume": "1", "page": "9", "DOI": "10.1000/a"}
    records = [place | {"title": "Salt transport in tidal marshes", "other-ids": ["eric:ED1"]}, place | other]
    assert len(set(resolved(records).paper_of.tolist())) == 2 - is_same
    explanation = explain(*(MentionTable.of([record]) for record in records), SETTINGS)
    assert ("two numbers" in (explanation["reason"] or "")) != is_same


BOOK = "Ferrand, M. ({}). Salt marshes of the north{}. Leeds: Tidewater Press."
PATENT = "Ferrand, M. (2009). Tidal salt pump. U.S. Patent No. {}."
REVIEW = "Ferrand M. Warm salt baths for treating eczema. Cochrane Database Syst Rev. {};(4):CD0012. doi:10.1000/CD12{}"
EARLY = "Ferrand, M., & Osei, K. (2003). Salt transport in tidal marshes. Journal of Coastal Physics, {}."


@pytest.mark.parametrize(
    ("first", "second", "decision"),
    [
        (BOOK.format(1990, " (2nd ed.)"), BOOK.format(1999, " (3rd ed.)"), "versions of one work"),
        (BOOK.format(1990, ""), BOOK.format(1999, " (3rd ed.)"), "versions of one work"),
        (BOOK.format(1999, ""), BOOK.format(1999, " (3rd ed.)"), "same paper"),
        (BOOK.format(1999, " (Third edition)"), BOOK.format(1999, " (3rd ed.)"), "same paper"),
        (BOOK.format(1990, ", Vol. 1"), BOOK.format(1990, ", Vol. 2"), "different papers"),
        (BOOK.format(1990, ", Vol. II"), BOOK.format(1990, ", Vol. 2"), "same paper"),
        (BOOK.format(1990, ", Vol. 191"), BOOK.format(1990, ", Vol. 197"), "same paper"),
        (PATENT.format("7,100,200"), PATENT.format("7,300,400"), "versions of one work"),
        (PATENT.format("7,100,200"), PATENT.format("7100200"), "same paper"),
        (REVIEW.format(2010, ""), REVIEW.format(2015, ".pub2"), "versions of one work"),
        (REVIEW.format(2015, ""), REVIEW.format(2015, ".pub2"), "same paper"),
        ("M. Ferrand, JHEP 01 (2011) 033.", "M. Ferrand, JHEP 07 (2011) 033.", "different papers"),
        ("M. Ferrand, JHEP 01 (2011) 033.", "M. Ferrand, JHEP 01 (2014) 033.", "different papers"),
        ("M. Ferrand, JHEP 01 (2011) 033.", "M. Ferrand, JHEP 1101 (2011) 033.", "same paper"),
        (
            "M. Ferrand. Salt maps. arXiv:2001.01234v1.",
            "M. Ferrand. Charting the tides. arXiv:2001.01234v2.",
            "same paper",
        ),
        (EARLY.format("0(0), 1-20"), FULL, "same paper"),
        (EARLY.format("1-20"), FULL, "same paper"),
        (f"{REPORT} doi:10.1000/report", f"{FULL} doi:10.1000/article", "versions of one work"),
    ],
)
def test_numbers_settle_what_words_cannot(first, second, decision):
    assert explain(MentionTable.of([first]), MentionTable.of([second]), SETTINGS)["decision"] == decision


def test_editions_stay_apart_among_many_citations_that_name_none():
    plain = [BOOK.format(1999, "").replace("Leeds", f"Leeds {'x' * n}") for n in range(12)]
    editions = [BOOK.format(1999, f" ({edition} ed.)") for edition in ("2nd", "3rd", "4th")]
    assert len(set(resolved([*plain, *editions]).paper_of[-3:].tolist())) == 3
