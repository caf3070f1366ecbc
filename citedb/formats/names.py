"""Names in the fixed orders of databases. Free-form lists go to the names model."""

import re

from citedb.records import Name


def name_of(text: str) -> Name:
    family, _, given = text.partition(",")
    return {"family": family.strip(), "given": given.strip()}


def names_of(text: str) -> list[Name]:
    return [name_of(part) for part in re.split(";| and ", text)]
