"""Failures that reach a user as one line of text, never as a traceback."""

import errno

_PASSING = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ESTALE}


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


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def is_passing(error: BaseException | None) -> bool:
    """Whether the machine is to blame and not the file, so that another try may succeed."""
    return error is not None and (getattr(error, "errno", None) in _PASSING or is_passing(error.__cause__))
