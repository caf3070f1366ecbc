from pydantic import NonNegativeInt

from citedb.settings.section import Section


class RefineSettings(Section):
    rounds: NonNegativeInt = 2
    """The most times that references are decoded again in the light of their paper; 0 turns that off."""
