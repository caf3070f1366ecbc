import pytest

from citedb.records.countries import country_code, country_name

WRITTEN = {
    "US": "US; USA; U. S. A.; United States of America; California; CA 94305 USA; NY 10027; New Mexico; Estados Unidos",
    "GB": "UK; U.K.; England; Scotland; North Ireland; Northern Ireland; Royaume-Uni",
    "CN": "Peoples R China; P.R. China; People's Republic of China; Zhejiang; 中国",
    "TW": "Taiwan; Taiwan, R.O.C.; Republic of China",
    "KR": "Korea; Republic of Korea; Korea, Republic of; South Korea",
    "DE": "Deutschland; Allemagne; Fed Rep Ger; Bayern",
    "NL": "The Netherlands; Nederland; Holland",
    "CA": "CA; Ontario; Québec; ON M5S 1A1",
    "AU": "New South Wales; NSW 2109",
    "CZ": "Czech Republic; Česko",
    "RU": "Russian Federation; Россия",
    "GW": "Guinea Bissau",
    "IE": "Ireland",
    "SG": "Singapore 119260",
    "": "; Puerto Vallarta; Physics; 12345; ZZ",
}


@pytest.mark.parametrize("code", WRITTEN)
def test_a_country_has_one_code_however_it_is_written(code):
    texts = WRITTEN[code].split("; ")
    assert {text: country_code(text) for text in texts} == dict.fromkeys(texts, code)


def test_a_code_has_one_short_name():
    names = ["United States", "South Korea", "Russia", "Taiwan", ""]
    assert [country_name(code) for code in ("US", "KR", "RU", "TW", "")] == names
