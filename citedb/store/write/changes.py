"""What one pass of resolution did to the papers."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Changes:
    created: set[int] = field(default_factory=set)
    edited: set[int] = field(default_factory=set)
    """Older papers whose record changed, or that were removed or restored."""
    merged: dict[int, int] = field(default_factory=dict)
    """Each id that is gone, with the paper that took its place."""
    regrouped: set[int] = field(default_factory=set)
    """Papers that gained, lost, hid or revealed mentions that were already stored."""
    citing: set[int] = field(default_factory=set)
    """Papers whose outgoing citations were written again. Incoming ones were, for `regrouped`."""
    reweighed: set[int] = field(default_factory=set)
    """Papers whose citations were written again because the confidence of one of their mentions changed."""
    reached: set[int] = field(default_factory=set)
    """Papers whose citations were written again because they gained or lost an id by which others cite."""
    recounted: set[int] = field(default_factory=set)
    """Papers whose `n_citations` or `n_mentions` may have changed."""
    new_mentions: int = 0
    moved_mentions: int = 0
    is_large: bool = False
    """Whether the database grew by enough to outdate its statistics."""
    by_decision: bool = False
    """Whether a decision is being carried out or undone."""
