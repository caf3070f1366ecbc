"""Names, addresses, funders and numbers as the databases write them, in every format alike."""

from citedb.formats.writers.facets import addresses_of, orcids_of
from citedb.records import Name, Record, loose
from citedb.records.descriptors import author_keywords
from citedb.records.display import family_first

_NUMBER_PREFIXES = {"wos": "WOS:", "openalex": "https://openalex.org/"} | dict.fromkeys(
    ("scopus", "embase", "cochrane", "dimensions", "eric", "psycinfo", "lens", "trial"), ""
)


def inverted_name(name: Name) -> str:
    """As in EndNote, a final comma marks a body."""
    return family_first(name) if "family" in name else f"{name['literal']},"


def date_parts(record: Record, field: str = "issued") -> list[int]:
    parts: list[int] = loose(record).get(field, {}).get("date-parts", [[]])[0]
    return parts


def addresses(record: Record) -> list[str]:
    """`[Doe, J; Roe, R] Address`, without the names where there is no doubt."""
    authors, owners = record.get("author", []), addresses_of(record)
    lines = []
    for address, places in owners.items():
        is_plain = not places or (len(places) == len(authors) and 1 in (len(authors), len(owners)))
        names = "" if is_plain else f"[{'; '.join(family_first(authors[place]) for place in places)}] "
        lines.append(names + address.replace(";", ","))
    return lines


def orcids(record: Record) -> list[str]:
    return [f"{family_first(record['author'][place])}/{orcid}" for place, orcid in orcids_of(record).items()]


def funders(record: Record) -> list[str]:
    return [f"{each['name']} [{', '.join(each['award'])}]".removesuffix(" []") for each in record.get("funder", ())]


def keywords(record: Record) -> list[str]:
    return list(dict.fromkeys([*author_keywords(record), *record.get("index-keywords", ())]))


def kinds(record: Record) -> list[str]:
    return list(dict.fromkeys(filter(None, [record.get("genre"), *record.get("publication-types", ())])))


def accession_numbers(record: Record) -> list[str]:
    """As their databases write them, or else after the name of their scheme."""
    parted = [number.partition(":") for number in record.get("other-ids", ())]
    numbers = [_NUMBER_PREFIXES.get(scheme, f"{scheme}:") + value for scheme, _, value in parted]
    return [*numbers, f"arXiv:{arxiv}"] if (arxiv := record.get("custom", {}).get("arxiv")) else numbers
