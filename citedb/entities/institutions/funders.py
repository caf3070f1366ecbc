"""The organisation that a funder's name stands for, without its programme, and the country that it belongs to."""

import re
from functools import lru_cache

from citedb.entities.institutions.known import Body, Sort, reading_of
from citedb.entities.institutions.parts import acronyms_of_wholes, known_part
from citedb.entities.institutions.wording import stems_of
from citedb.records.countries import is_country, stated_country

_LAST_CLAUSE = re.compile(r"(?:,? (?:of|in) (?:the )?|, | - | \(| )(?=[A-Z])")
_PADDING = re.compile(r'^[Tt]he |["“”]|[:;,]$')
_FAR_MORE = 3


@lru_cache(maxsize=1 << 14)
def funder_of(written: str, countries: tuple[str, ...]) -> tuple[str, str]:
    """Its name and its country's code. Of namesakes, that of one of the authors' `countries` is meant."""
    name, country = _without_country(_PADDING.sub("", written).strip() or written)
    if not reading_of(name, country).bodies:
        name = (
            name[slice(*span)] if (span := known_part(name, country)) else [*acronyms_of_wholes(name, country), name][0]
        )
    return name, country or _home_of(name, countries)


def _home_of(name: str, countries: tuple[str, ...]) -> str:
    reading = reading_of(name, "")
    near = next((body for body in reading.bodies if body.country in countries), None)
    if near and _FAR_MORE * near.prominence >= reading.bodies[0].prominence and len(name) > 2:
        body: Body | None = near
    elif stems_of(name)[:1] == ("ministry",) and len(countries) == 1 and len(reading.bodies) != 1:
        return countries[0]
    else:
        body = reading.body if reading.is_telling else None
    return body.country if body and body.sort != Sort.COMPANY else ""


def _without_country(name: str) -> tuple[str, str]:
    """As in "Ministry of Education, Japan", unless it is part of a known name."""
    if stated_country(name) and not reading_of(name, "").bodies:
        for clause in _LAST_CLAUSE.finditer(name):
            if (
                is_country(name[clause.end() :])
                and reading_of(name[: clause.start()], code := stated_country(name)).bodies
            ):
                return name[: clause.start()], code
        return name, stated_country(name)
    return name, ""
