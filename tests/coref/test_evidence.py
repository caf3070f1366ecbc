"""Pairs that need more than shared words: stubs, near titles, other scripts and other databases."""

import numpy as np
import pytest

from citedb import models
from citedb.coref.features import NAMES
from citedb.coref.model import load_pair_model
from citedb.records.mentions import MentionTable
from citedb.records.stubs import is_stub
from citedb.refine.explain import explain
from citedb.settings.root import Settings
from training.vocabulary import stem

REPORT = "Northern Fisheries Board. (2016). {}. Bergen: Northern Fisheries Board."
ARTICLE = "Huang, P., Lee, J., Okoro, T., Writing narrow tracks (2014) IEEE Trans. Magn., 50 (3)"
AUTHORS = [
    {"family": name, "given": "A."} for name in ("Ferrand", "Osei", "Lindqvist", "Quaye", "Pirro", "Vance", "Ash")
]
HELD = {
    "title": "Predictors of salt transport in tidal marshes over time",
    "author": AUTHORS,
    "issued": {"date-parts": [[2018]]},
}
THESIS = HELD | {"type": "thesis", "author": AUTHORS[:1]}


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (REPORT.format("Economic survey: Austria"), REPORT.format("Economic survey: Australia"), False),
        (REPORT.format("Fishing rights in Iran"), REPORT.format("Fishing rights in Iraq"), False),
        (REPORT.format("Hypertension at sea"), REPORT.format("Hypotension at sea"), False),
        (REPORT.format("Economic survey: Austria"), REPORT.format("Economic survey: Austira"), True),
        (REPORT.format("Modelling fish behaviour"), REPORT.format("Modeling fish behavior"), True),
        (
            "Lindqvist, A. (1999). The development of coastal law. Oxford: Fen Press.",
            "Lindqvist A., 1999, DEV COASTAL LAW",
            True,
        ),
        (
            "Lindqvist, A. (1999). A history of herring. Oxford: Fen Press.",
            "Lindqvist A., 1999, DEV COASTAL LAW",
            False,
        ),
        ("Lindqvist A., 1999, HIST HERRING TRADE", "Lindqvist A., 1999, DEV COASTAL LAW", False),
        (ARTICLE, "Huang P, 2014, IEEE T MAGN, V50", True),
        (
            "Huang, P., Ultrathin perpendicular granular underlayers for narrow tracks (2014) Magnetics, 50, pp. 10-15",
            "Huang, P., Lindqvist, J., Okoro, T., Quaye, E., Pirro, G., Mbeki, T., (2014) IEEE Magn., 50, p. 10",
            True,
        ),
        (
            "Gao L. Salt in tidal marshes. Marsh Notes. 2012;1:113-119.",
            "Gao L. Herring at dusk. Marsh Notes. 2012;2:113-119.",
            False,
        ),
        (ARTICLE, "Wang Y, 2014, IEEE T MAGN, V50", False),
        (
            "Орлов П.Н. Солёность приливных болот // Океанология. 2009. № 4. С. 51–58.",
            "Orlov P.N. Solenost' prilivnykh bolot. Okeanologiya, 2009, no. 4, pp. 51-58.",
            True,
        ),
        (
            "Gao L, Shen W. [Salt in tidal marshes]. Haiyang Xuebao. 2012;34(2):113-119.",
            "Gao L, Shen W. Saline transport across wetlands. Acta Oceanologica Sinica. 2012;34(2):113-119.",
            True,
        ),
        (
            "EN 1176-1:2017. Swings. Brussels: CEN.",
            "EN 1176-3:2017. Swings. Brussels: CEN.",
            False,
        ),
        (
            "M. Ferrand and K. Osei. Salt maps for marsh robots. In COLT, 2012.",
            "M. Ferrand and K. Osei. Salt maps for marsh robots. JMLR - Proceedings Track, 23:41-54, 2012.",
            True,
        ),
        (
            HELD | {"URL": "https://repository.example.org/handle/10/77"},
            HELD | {"container-title": "Estuary Reviews", "volume": "9", "page": "63-70", "DOI": "10.1000/a"},
            True,
        ),
        (
            THESIS
            | {"container-title": "ProQuest Dissertations and Theses", "publisher": "Leeds University", "page": "190"},
            THESIS
            | {
                "container-title": "Dissertation Abstracts International",
                "volume": "80",
                "issued": {"date-parts": [[2019]]},
            },
            True,
        ),
    ],
)
def test_pairs(first, second, is_same):
    found = explain(MentionTable.of([first]), MentionTable.of([second]), Settings(workers=1))
    assert (found["decision"] == "same paper") == is_same


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quaye E, 2011, J COAST PHYS, V25, P77", True),
        ("Quaye E., 2011, Journal of Coastal Physics, V25", True),
        ("[Anonymous], 2009, HARBOUR DREDGING ACC", True),
        ("Quaye E., 2011, ApJ, 25, 77", False),
        ("Quaye, E., 2011, Tide tables revisited, Leeds", False),
    ],
)
def test_a_string_is_a_stub_by_its_shape(text, expected):
    assert is_stub("reference", text, {}, is_parsed=True) == expected


def test_forms_of_a_word_have_one_stem_and_other_words_do_not():
    assert stem("modelling") == stem("models") == stem("model")
    assert stem("haemorrhage") == stem("hemorrhages")
    assert len({stem(word) for word in ("niger", "nigeria", "india", "indiana", "austria", "australia")}) == 6


def test_a_model_with_fewer_features_still_loads_and_weighs_as_it_did(tmp_path):
    model, known = load_pair_model(), np.arange(0, len(NAMES), 2)
    layers = model.network._asdict() | {"first": model.network.first[known]}
    arrays = {
        "names": np.array(NAMES)[known],
        "rarity": model.vocabulary.rarity,
        "edit_weights": model.edit_weights[:3],
    }
    models.save(tmp_path / "old.npz", **arrays, **layers)
    features = np.random.default_rng(0).random((5, len(NAMES)), np.float32)
    weights = load_pair_model(tmp_path / "old.npz").network.log_odds(features)
    features[:, 1::2] = 0
    assert np.allclose(weights, model.network.log_odds(features), atol=1e-3)
    sides = MentionTable.of([ARTICLE]), MentionTable.of(["Huang P, 2014, IEEE T MAGN, V50"])
    assert explain(*sides, Settings(coref={"model": tmp_path / "old.npz"}))["alignments"].keys() == {
        "authors",
        "source",
    }
