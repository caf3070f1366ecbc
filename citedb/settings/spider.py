from citedb.settings.section import Section


class SpiderSettings(Section):
    max_depth: int = 5
    """How many links away from a seed the crawl goes."""
