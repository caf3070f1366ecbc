"""People, venues, institutions and grants."""

from citedb.models import fingerprint

RULES_VERSION = 1
"""Raised when the same models would make other entities of the same papers."""


def linker_name() -> str:
    """Names the rules and models that make entities, so that the work of older ones can be found."""
    return f"{RULES_VERSION} {fingerprint(['link'], None)}"
