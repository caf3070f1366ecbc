"""What the first pages' lines look like, each relative to its own document and never in absolute terms."""

import re

import numpy as np

from citedb.crf.arrays import Keys
from citedb.crf.features import Features, key_of
from citedb.extract.columns import bucket, last_nonzero, shifted
from citedb.extract.lines import BOLD, ITALIC, RAISED, Flags, Indices, Lines
from citedb.extract.spans.cues import Cue
from citedb.extract.spans.features import Runs, as_features, keyed, pair
from citedb.extract.spans.tokens import CASE, CUE, OUTLINE, WORD, Case, Gap, SpanTokens, tokenise

_SPACED_HEADING = re.compile("|".join(rf"\b{' ?'.join(word)}\b" for word in ("abstract", "summary", "keywords")), re.I)
_WORDS_OF_A_LINE = 12
_FULL_STOP = key_of(".")
_NOT_IN_A_TITLE = int(Cue.VENUE | Cue.WEB | Cue.EMAIL | Cue.RIGHTS)
_NOT_IN_AN_ABSTRACT = int(Cue.RIGHTS | Cue.EMAIL)


def front_features(front: Lines, body_size: float, body_font: int, running_heads: set[int]) -> Features:
    """`running_heads` has the keys of the words in the running heads and feet."""
    tokens = tokenise(_SPACED_HEADING.sub(lambda found: found[0].replace(" ", ""), front.text))
    lines = Runs(tokens, np.flatnonzero(tokens.gaps == Gap.LINE))
    look = _Look(front, lines, body_size, body_font)
    blocks = Runs(tokens, lines.starts[look.opens])
    in_heads = _share(np.isin(tokens.traits[:, WORD], list(running_heads)), tokens, lines)
    of_blocks = np.hstack((blocks.own_keys("block"), blocks.neighbour_keys("block"), look.block_keys(blocks)))
    keys = np.hstack(
        (
            *(lines.own_keys("line"), lines.neighbour_keys("line"), lines.order_keys(), _bag_of_words(tokens, lines)),
            look.line_keys(lines, in_heads),
            of_blocks[np.cumsum(look.opens) - 1],
        )
    )
    return as_features(keys)


def _share(flags: Flags, tokens: SpanTokens, lines: Runs) -> Indices:
    is_word = tokens.traits[:, CASE] < Case.INITIAL
    counts = np.add.reduceat(np.column_stack((flags & is_word, is_word)).astype(np.int64), lines.starts)
    return bucket(counts[:, 0] / np.maximum(counts[:, 1], 1), (0.4, 0.95))


def _bag_of_words(tokens: SpanTokens, lines: Runs) -> Keys:
    places = np.arange(_WORDS_OF_A_LINE)
    words = tokens.traits[np.minimum(lines.starts[:, None] + places, len(tokens.starts) - 1), WORD]
    return np.where(places < lines.lengths[:, None], words, 0).astype(np.uint32)


class _Look:
    """A block is a run of lines that are set alike and close together."""

    def __init__(self, front: Lines, lines: Runs, body_size: float, body_font: int) -> None:
        self.front, size = front, np.maximum(front.size, 1)
        self.left, self.top, self.right, self.bottom = front.box.T
        self.page = np.minimum(front.page - front.page[0], 2)
        self.size = bucket(size / body_size, (0.75, 0.87, 0.97, 1.04, 1.15, 1.3, 1.55, 1.9)) + 10 * (not front.typeset)
        self.is_like_body = (front.font == body_font) + 2 * (np.abs(size - body_size) < 0.15) + 4 * (not front.typeset)
        self.emphasis = (front.share(BOLD) > 0.6) + 2 * (front.share(ITALIC) > 0.6)
        self.resized = bucket(size / np.maximum(shifted(size, -1), 1), (0.8, 0.975, 1.025, 1.25))
        pitch = (self.top - shifted(self.top, -1)) / size
        is_below = (np.diff(front.page, prepend=-1) == 0) & (pitch > 0.3)
        is_below &= (self.left < shifted(self.right, -1)) & (self.right > shifted(self.left, -1))
        follows = is_below & (self.resized == 2)
        nearby = np.minimum(*(np.where(shifted(follows, by), shifted(pitch, by), 9) for by in (-1, 1)))
        # In double-spaced text, a wide pitch is no gap.
        usual = np.where(nearby < 2.6, nearby, 1.25)
        self.gap = np.where(is_below, 1 + bucket(pitch / usual, (1.12, 1.35, 1.9, 3)), 0)
        self.refonted = front.font != shifted(front.font, -1)
        self.opens = ~follows | (self.gap > 2) | (self.refonted & (self.gap > 1)) | (lines.heading > 0)
        self.opens |= (self.emphasis ^ shifted(self.emphasis, -1)) & 1 > 0
        self.opens |= (shifted(lines.heading, -1) > 0) & (shifted(lines.lengths, -1) < 4)
        self.opens[0] = True

    def line_keys(self, lines: Runs, in_heads: Indices) -> Keys:
        front, width = self.front, self.right - self.left
        page_width, page_height = np.maximum(front.page_sizes[front.page], 1).T
        height = np.where(front.typeset, bucket(self.top / page_height, (0.07, 0.15, 0.25, 0.4, 0.6, 0.8, 0.9)), 9)
        widened = bucket(width / np.maximum(shifted(width, -1), 1), (0.6, 0.93, 1.07, 1.6))
        indented = bucket((self.left - shifted(self.left, -1)) / np.maximum(front.size, 1), (-4, -0.4, 0.4, 4))
        stopped = shifted(lines.last[:, WORD], -1) == _FULL_STOP
        change = pair(self.gap, self.resized * 2 + self.refonted)
        raised = front.style & RAISED > 0
        marks = raised[front.starts[:-1]] + 2 * raised[front.starts[1:] - 2] + 4 * (front.share(RAISED) > 0.03)
        # Is it set as the text under the first heading "Abstract" is?
        named = np.flatnonzero(lines.heading == Cue.ABSTRACT)[:1]
        model = np.minimum(named + (lines.lengths[named] < 4), len(front) - 1)
        like_abstract = np.zeros(len(front), np.int64)
        for row in model:
            like_abstract = 1 + (np.abs(front.size - front.size[row]) < 0.15) + 2 * (front.font == front.font[row])
        heading = last_nonzero(lines.heading)
        columns = (
            *(self.size, self.emphasis, self.is_like_body, self.gap, self.resized, self.opens, change, marks),
            *(shifted(change, 1), shifted(self.opens, 1), pair(self.size, self.emphasis), pair(self.page, height)),
            *(self.page, pair(self.page, self.size), pair(in_heads, self.size > 4), pair(marks, lines.names)),
            pair(self.opens, lines.first[:, CASE] * 2 + stopped),
            pair(pair(widened, indented), self.opens * 2 + stopped),
            pair(pair(self.gap, stopped), shifted(widened, -1)),
            pair(self.opens, shifted(lines.last[:, OUTLINE], -1)),
            pair(self.gap == 0, np.diff(front.page, prepend=0) * 4 + stopped * 2 + (self.resized == 2)),
            pair(bucket(width / page_width, (0.2, 0.35, 0.5, 0.65)), lines.words // 3),
            pair(np.abs(self.left + self.right - page_width) < 0.05 * page_width, width > 0.6 * page_width),
            *(pair(heading, like_abstract), pair(heading, self.is_like_body), pair(lines.first[:, CUE], self.opens)),
            np.bitwise_or.accumulate(lines.heading),
            lines.heading + (lines.lengths < 4),
            pair(np.array(["\t" in text for text in front.texts()]), lines.last[:, CUE] + lines.names),
        )
        return keyed(columns, "look")

    def block_keys(self, blocks: Runs) -> Keys:
        first = np.flatnonzero(self.opens)
        order, page, size = np.arange(len(first)), self.page[first], self.front.size[first]
        rows = bucket(np.diff(first, append=len(self.opens)), (2, 3, 4, 6, 12))
        # The likeliest title by size alone gives the others their bearings.
        is_wordy = (blocks.words > 2) & (blocks.lengths < 60)
        weight = size * np.where(is_wordy, 1, 0.6) * np.where(blocks.cues & _NOT_IN_A_TITLE, 0.75, 1)
        weight *= (1 + 0.1 * (self.emphasis[first] & 1)) * np.where(page > 0, 0.7, 1) - 0.002 * np.minimum(order, 50)
        anchor = int(weight.argmax())
        bearing = np.clip(order - anchor, -3, 7) + 3 + 11 * (not self.front.typeset)
        left, right = np.minimum.reduceat(self.left, first), np.maximum.reduceat(self.right, first)
        is_beside = (right < left[anchor]) | (left > right[anchor])
        drop = bucket((self.top[first] - self.top[first[anchor]]) / max(size[anchor], 1), (-0.1, 0.1, 4, 8, 14, 24))
        rank = np.minimum((size[is_wordy & (page == 0)] > size[:, None] + 0.3).sum(axis=1), 4)
        is_prose = (blocks.lengths > 35) & (blocks.lower > 2) & (order > anchor) & ~is_beside
        is_prose &= (blocks.cues & _NOT_IN_AN_ABSTRACT == 0) | (blocks.lengths > 110)
        prose = np.minimum(np.cumsum(is_prose), 3) * 2 + is_prose
        has_heading = (blocks.heading == Cue.ABSTRACT).any()
        coming = last_nonzero(blocks.heading[::-1])[::-1]
        columns = (
            *(rows, bearing, pair(bearing, blocks.names), pair(bearing, blocks.words // 3)),
            pair(rank, blocks.words // 2),
            *(pair(drop, is_beside + 2 * (page > 0)), pair(rank, page), pair(rows, self.size[first])),
            pair(bucket(size / max(size[anchor], 1), (0.55, 0.7, 0.85, 0.98, 1.02)), np.sign(order - anchor) + 1),
            *(prose, pair(prose, has_heading + 2 * self.is_like_body[first]), pair(prose, shifted(coming, 1))),
            *(pair(shifted(blocks.heading, -1), is_prose), pair(shifted(blocks.heading, 1), prose)),
            bucket(blocks.lengths, (8, 20, 40, 80, 160, 400)),
            pair(shifted(blocks.lengths, -1) < 6, prose),
        )
        return keyed(columns, "block look")
