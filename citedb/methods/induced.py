"""A linear chain over plain features and the conjunctions of them that feature induction finds."""

from functools import cached_property

from citedb.crf.arrays import Floats
from citedb.crf.labels import bio_transitions
from citedb.crf.tagger import Tagger
from citedb.methods.conjunctions import Conjunctions
from citedb.methods.material import Arrays, Material, tagger_arrays, tagger_of, window_features
from citedb.segment.decoding import Decoded, decode
from citedb.segment.labels import STATES
from citedb.segment.lexicon import Table
from citedb.segment.model import Model
from citedb.segment.parser import Parser
from citedb.segment.tokens import ReferenceTokens


class InducedParser(Parser):
    @cached_property
    def chain(self) -> tuple[Tagger, Conjunctions]:
        return tagger_of(self.model.method), Conjunctions(self.model.method["pairs"])

    def decode(
        self, tokens: ReferenceTokens, bias: Floats | None = None, nbest: int = 1, settled: Table | None = None
    ) -> Decoded:
        tagger, conjunctions = self.chain
        scores = tagger.scores(conjunctions.added_to(window_features(tokens, self.model, settled)))
        scores = scores if bias is None else scores + bias
        return decode(scores, tokens.offsets, tagger.transitions, tokens.are_years(), nbest)


def train(base: Model, material: Material, rounds: int = 3) -> Arrays:
    """With no rounds, this is the plain chain."""
    from citedb.methods.induction import induce

    tokens, gold = material.labelled_tokens()
    features = window_features(tokens, base)
    tagger, found = induce(STATES, features, gold, bio_transitions(STATES), rounds, material.progress)
    return tagger_arrays(tagger) | {"pairs": found.pairs}
