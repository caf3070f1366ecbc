"""Failures that reach a user as one line of text, never as a traceback."""


class CitedbError(Exception):
    """The run cannot go on. The command line exits with status 1."""


class UsageError(CitedbError):
    """A wrong argument or setting. The command line exits with status 2."""


class InputError(CitedbError):
    """One input cannot be read. The message gives the cause; whoever catches it adds the file's name and goes on."""
