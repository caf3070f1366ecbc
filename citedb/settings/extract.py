from pydantic import PositiveInt

from citedb.settings.section import Section


class ExtractSettings(Section):
    max_pages: PositiveInt = 3000
    """A longer document is refused."""
