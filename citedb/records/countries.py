"""One ISO 3166 code and one name for each country, from the many ways in which an address ends."""

import gettext
import re
from functools import cache, lru_cache

from citedb.records.text import words

_LANGUAGES = ("de", "fr", "es", "pt", "pt_BR", "it", "nl", "pl", "cs", "sv", "da", "nb_NO", "fi", "hu", "ro", "tr")
_OTHER_SCRIPTS = ("ru", "uk", "el", "zh_CN", "zh_TW", "ja", "ko")
_FEDERATIONS = ("US", "CA", "AU", "BR", "IN", "CN", "DE")
"""Their addresses may end in a state or province."""

_SHORT_NAMES = {
    "BN": "Brunei",
    "CD": "Democratic Republic of the Congo",
    "CG": "Republic of the Congo",
    "FM": "Micronesia",
    "PS": "Palestine",
    "RU": "Russia",
    "VA": "Vatican City",
    "XK": "Kosovo",
}
_OTHER_NAMES = {
    "AE": "UAE, U Arab Emirates",
    "AG": "Antigua & Barbu",
    "BA": "Bosnia & Herceg, Bosnia, Bosnia Herzegovina",
    "CD": "Dem Rep Congo, Democratic Republic Congo, DR Congo, Zaire",
    "CF": "Cent Afr Republ",
    "CG": "Rep Congo",
    "CI": "Cote Ivoire, Ivory Coast",
    "CN": "Peoples R China, PRC, PRChina",
    "CV": "Cape Verde",
    "DE": "Fed Rep Ger, Ger Dem Rep, FRG, GDR, BRD",
    "DO": "Dominican Rep",
    "GB": "UK, England, Scotland, Wales, Northern Ireland, North Ireland, N Ireland, Great Britain, Britain",
    "GQ": "Equat Guinea",
    "HK": "Hong Kong SAR, HKSAR, Hongkong",
    "KN": "St Kitts & Nevi",
    "KP": "DPRK, DPR Korea",
    "KR": "Korea, Korea South, ROK",
    "LC": "St Lucia",
    "LY": "Libyan Arab Jamahiriya",
    "MH": "Marshall Island",
    "MK": "Macedonia",
    "MM": "Burma",
    "MO": "Macau, Macao SAR, Macau SAR",
    "NL": "Holland",
    "PG": "Papua N Guinea",
    "RU": "USSR, Россия, Russie, Russland, Rusia",
    "SA": "KSA",
    "ST": "Sao Tome & Prin",
    "SZ": "Swaziland",
    "TC": "Turks & Caicos",
    "TR": "Turkey",
    "TT": "Trinidad Tobago, Trinid & Tobago, Trinidad",
    "TW": "ROC, Republic of China, Taiwan China",
    "US": "USA, US, Estados Unidos, EUA, EEUU, Etats-Unis",
    "VC": "St Vincent",
}
_OF_THE_PEOPLE = re.compile(r"(?i)people\W{0,2}s?\W+rep\w*\W+of\W+china")
_DOTTED = re.compile(r"\b(?:[A-Z]\. ?){1,3}[A-Z]\b")
_STATE_AND_POSTCODE = re.compile(r"\b([A-Z]{2,3})[ ,.-]{1,2}(?:(\d{5})|(\d{4})|([A-Z]\d[A-Z] ?\d[A-Z]\d))\b")
_KIND_OF_PROVINCE = re.compile(r" (?:Sheng|Shi|SAR|(?:\w+zu |Uygur )?Zizhiqu)$")
_MOST_WORDS = 7


def country_name(code: str) -> str:
    """Its short English name, or nothing for what is no code."""
    return country_names().get(code, "")


@lru_cache(maxsize=1 << 14)
def country_code(text: str) -> str:
    """The country of a text that is a code, or that ends in the name of a country, a state or a province."""
    return text if text in country_names() else stated_country(text) or country_of_region(text)


@lru_cache(maxsize=1 << 14)
def stated_country(text: str) -> str:
    """The country in whose name the text ends, postcodes aside."""
    ending = _longest_ending(text)
    return _countries().get(ending, "")


def country_of_region(text: str) -> str:
    """The country of the state or province in which the text ends, or of a state's letters before a postcode."""
    for state, *postcodes in _STATE_AND_POSTCODE.findall(text):
        for country, postcode in zip(("US", "AU", "CA"), postcodes, strict=True):
            if postcode and state in state_letters(country):
                return country
    return _regions().get(_longest_ending(text), "")


@lru_cache(maxsize=1 << 14)
def is_country(text: str) -> bool:
    return " ".join(_words(text)) in _countries()


def is_region(text: str) -> bool:
    return " ".join(_words(text)) in _regions()


@cache
def state_letters(country: str) -> dict[str, str]:
    """The name of each state by its letters, as California by CA."""
    import pycountry

    return {
        state.code.partition("-")[2]: _KIND_OF_PROVINCE.sub("", state.name)
        for state in pycountry.subdivisions
        if state.country_code == country
    }


@lru_cache(maxsize=1 << 12)
def _words(text: str) -> list[str]:
    closed_up = _DOTTED.sub(lambda run: re.sub("[. ]", "", run[0]), _OF_THE_PEOPLE.sub("China", text))
    return [word for word in words(closed_up) if word.isalpha() and word not in ("the", "and")]


def _longest_ending(text: str) -> str:
    """New Mexico is not Mexico, nor New South Wales Wales."""
    last = _words(text)[-_MOST_WORDS:]
    endings = (" ".join(last[start:]) for start in range(len(last)))
    return next((ending for ending in endings if ending in _countries() or ending in _regions()), "")


@cache
def country_names() -> dict[str, str]:
    import pycountry

    return {each.alpha_2: getattr(each, "common_name", each.name) for each in pycountry.countries} | _SHORT_NAMES


@cache
def _countries() -> dict[str, str]:
    import pycountry

    official = [
        (getattr(country, field), country.alpha_2)
        for country in pycountry.countries
        for field in ("official_name", "name", "common_name")
        if hasattr(country, field)
    ]
    translated = [
        (native, code)
        for language in _LANGUAGES + _OTHER_SCRIPTS
        for catalogue in [gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)]
        for name, code in official
        if len(native := catalogue.gettext(name)) > 3 or language in _OTHER_SCRIPTS
    ]
    others = [(name, code) for code, names in _OTHER_NAMES.items() for name in names.split(", ")]
    short = [(name, code) for code, name in _SHORT_NAMES.items()]
    return {" ".join(_words(name)): code for name, code in dict.fromkeys(translated + official + short + others)}


@cache
def _regions() -> dict[str, str]:
    named = ((name, country) for country in _FEDERATIONS for name in state_letters(country).values())
    return {" ".join(_words(name)): country for name, country in named}
