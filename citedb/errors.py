"""Failures that reach a user as one line of text, never as a traceback."""


class CitedbError(Exception):
    """The run cannot go on. The command line exits with status 1."""

    def __init__(self, cause: str, advice: str = "") -> None:
        """`advice` is what to do about it on the command line. The site shows the cause alone."""
        super().__init__(f"{cause}; {advice}" if advice else cause)
        self.cause = cause


class UsageError(CitedbError):
    """A wrong argument or setting. The command line exits with status 2."""


class InputError(CitedbError):
    """One input cannot be read. The message gives the cause; whoever catches it adds the file's name and goes on."""
