from pydantic import Field, PositiveInt

from citedb.settings.section import Section


class WebSettings(Section):
    host: str = "127.0.0.1"
    """The address to listen on. On any but a loopback address, curating needs the token."""
    port: int = Field(default=8000, ge=0, le=65535)
    """The port to listen on; 0 for any that is free."""
    names: list[str] = Field(default_factory=list)
    """Further host names by which browsers reach the site, as behind a proxy. With any, curating needs the token."""
    token: str | None = Field(default=None, min_length=16, pattern=r"^[!-~]+$", repr=False)
    """A secret of at least 16 characters that curators sign in with. It is best set through CITEDB_WEB_TOKEN."""
    read_only: bool = False
    """Whether nobody may curate through the site."""
    max_request_kilobytes: PositiveInt = 256
    """The largest body of a request."""
