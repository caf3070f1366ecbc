from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from citedb.settings.section import Section


class SpiderSettings(Section):
    contact: str = Field(default="", pattern=r"^[ -~]*$")
    """An email or web address at which a site's owner can reach you. It is sent in the user agent."""
    obey_robots: bool = True
    """Whether robots.txt and nofollow are obeyed. Turn it off only for a site whose owner has agreed."""
    delay_seconds: NonNegativeFloat = 0.5
    """The pause between requests to one site. A longer Crawl-delay in its robots.txt wins."""
    max_depth: NonNegativeInt = 5
    """How many links away from a seed the crawl goes."""
    max_pages: PositiveInt = 20_000
    """How many links are followed from one site's seeds, and how many replies one harvest reads in a run."""
    max_megabytes: PositiveFloat = 100
    """The largest download, before and after decompression."""
    timeout_seconds: PositiveFloat = 60
    """The longest that one download may take."""
    retries: NonNegativeInt = 2
    """How often a request is repeated after a server error or a broken connection."""
    max_wait_seconds: NonNegativeFloat = 600
    """A site whose Retry-After or Crawl-delay asks for a longer wait is left until the next run."""
    max_hours: PositiveFloat = 6
    """The crawl stops after this long, and the next run goes on from there."""
    verify_certificates: bool = True
    """Whether an HTTPS site must have a valid certificate."""

    @property
    def max_bytes(self) -> int:
        return int(self.max_megabytes * 1e6)
