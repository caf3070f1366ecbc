import pytest

from citedb.records.margins import blank_margins
from citedb.records.repair import repair


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Eﬃcient ﬂow", "Efficient flow"),
        ("M¨uller, P´erez, Mu˜noz, Gar¸con, Franc¸ois", "Müller, Pérez, Muñoz, Garçon, François"),
        ("B ¨ ACHER, J. ˇSimek, Mart´ın, Erd˝os, Amp`ere", "BÄCHER, J. Šimek, Martín, Erdős, Ampère"),
        ("des ´equations de Gonz ´alez", "des équations de González"),
        ("V. Santiba ~ nez and J.~Mu~noz", "V. Santibañez and J. Muñoz"),
        ("Andre´ Weil", "André Weil"),
        ("Krzy · zewski", "Krzyżewski"),
        ("Alzheimer´s disease", "Alzheimer’s disease"),
        ("Pe\u0301rez", "Pérez"),
        ("MÃ¼ller, 101â€“120", "Müller, 101–120"),
        ("Salt &amp; <i>pepper</i>", "Salt & pepper"),
        ("admis-\nsions of  pa\xad\ntients", "admissions of patients"),
        ("Domi- nation", "Domination"),
        ("COVID-19-\nrelated, self-\nreported, sodium-\nion", "COVID-19-related, self-reported, sodium-ion"),
        ("Jean-\nLuc", "Jean-Luc"),
        ("a\x00b\xa0c\ud800", "ab c"),
    ],
)
def test_damage_is_undone(text, expected):
    assert repair(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "pre- and post-war",
        "Tides - a survey",
        "AT&T; R&D",
        "SÃO PAULO, Ångström, Ärzte",
        "the ``impossible'' case",
        "Ann Lee · Zoe Kim",
        "p < 0.05 at 20 °C",
        "城市湖泊（自然科学版）",
    ],
)
def test_sound_text_is_left_alone(text):
    assert repair(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("98 Ames R. Nesting of\n99 swallows. Birds\n100 8:12-25.", "Ames R. Nesting of swallows. Birds 8:12-25."),
        ("Ames R. Nesting of 412\nswallows. Birds 8:12. 413", "Ames R. Nesting of swallows. Birds 8:12."),
        (
            "611 Ames R, Bell K. The nesting of cliff swallows 612 under motorway bridges in Ohio. Birds 613 8:12.",
            "Ames R, Bell K. The nesting of cliff swallows under motorway bridges in Ohio. Birds 8:12.",
        ),
        ("Ames R. Birds 8:12-25.\nPLOS ONE | https://doi.org/10.5555/1 July 5, 2018 14 / 16", "Ames R. Birds 8:12-25."),
        ("Ames R. Birds 8:12-25.\nDownloaded from https://example.org/ on 3 May 2020", "Ames R. Birds 8:12-25."),
        ("Ames R. Birds 8:12-25.\n© 2020 The Authors\n17", "Ames R. Birds 8:12-25."),
    ],
)
def test_margins_are_blanked_in_place(text, expected):
    blanked = blank_margins(text)
    assert len(blanked) == len(text)
    assert " ".join(blanked.split()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "12 Ames R, Bell K. The nesting of cliff swallows. Birds 13 45-67.",
        "1 Ames R. Nesting. Birds\n8 12-25.",
        "Ames R. Knot atlas.\nDownloaded from https://example.org/ on 3 May 2020",
    ],
)
def test_what_only_looks_like_a_margin_stays(text):
    assert blank_margins(text) == text
