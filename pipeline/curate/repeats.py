"""A decision that is in force is not made a second time."""

from collections.abc import Sequence

from citedb.errors import UsageError
from citedb.store.read.decisions import Decision


def refuse_repeat(same: Sequence[Decision | None]) -> None:
    """Names the last of the earlier decisions that say the same, if there is one."""
    if same and (earlier := same[-1]):
        raise UsageError(f"that is already decided, in decision {earlier.id}: {earlier.description}")
