import math
import random
import re
from functools import cache

import numpy as np
import pytest

from citedb.coref.edit_distance import lattice, sums
from citedb.coref.edit_distance.model import EditModel, in_order
from citedb.coref.edit_distance.strings import word_index
from citedb.coref.edit_distance.training import fit, levenshtein_parameters, loss_and_gradient, weights_of

LEXICON = word_index([["of"], ["ab"]])
PAIRS = [
    in_order(*pair)
    for pair in [
        ("", ""),
        ("", "ab c"),
        ("ab ba", "ba ab"),
        ("2nd (x) of", "second x"),
        ("j. am", "jour of amer"),
        ("cv [a", "comp vis"),
    ]
]


def random_parameters(seed):
    start = levenshtein_parameters()
    return start + np.random.default_rng(seed).normal(0, 0.5, len(start))


def obvious_total(first, second, cost):
    """The sum over alignments when each operation has one weight, read straight from the strings."""

    def skips(text, at, other, other_at):
        found = {word.start(): word for word in re.finditer(r"\w+", text)}

        def next_word(after):
            return min((start for start in found if start > after), default=len(text))

        if at in found:
            yield "skip word", next_word(at)
            if found[at][0] in ("of", "ab"):
                yield "skip lexicon word", next_word(at)
            if found[at][0] in re.findall(r"\w+", other):
                yield "skip shared word", next_word(at)
        other_goes_on = other_at > 0 and re.match(r"\w\w", other[other_at - 1 :])
        for word in found.values():
            if word.start() < at < word.end() and (at == word.start() + 1 or not other_goes_on):
                yield "skip rest of word", word.end()
        if bracket := re.match(r"[(\[][^)\]]*.?", text[at:]):
            yield "skip brackets", next_word(at + bracket.end() - 1)

    @cache
    def total(i, j):
        a, b = first[i:], second[j:]
        if not a and not b:
            return 1.0
        moves = [(name, end, j) for name, end in skips(first, i, second, j)]
        moves += [(name, i, end) for name, end in skips(second, j, first, i)]
        moves += [("delete", i + 1, j)] * bool(a) + [("insert", i, j + 1)] * bool(b)
        if a and b:
            moves.append(("copy" if a[0] == b[0] else "substitute", i + 1, j + 1))
        if len(a) > 1 and a[0] != a[1] and a[:2] == b[:2][::-1]:
            moves.append(("swap", i + 2, j + 2))
        if a.startswith("second") and b.startswith("2nd"):
            moves.append(("replace word", i + 6, j + 3))
        return sum(cost[name] * total(*cell) for name, *cell in moves)

    return total(0, 0)


@pytest.mark.parametrize("pair", PAIRS)
def test_the_lattice_holds_every_alignment_once(pair):
    rng = random.Random(0)
    costs = [{name: rng.uniform(0.2, 1) for name in lattice.OPERATIONS} for _ in range(2)]
    _, features, ends = (np.ones_like(part) for part in weights_of(levenshtein_parameters()))
    moves = np.array([[[cost[name]] * lattice.STATES for name in lattice.OPERATIONS] for cost in costs])
    model = EditModel(sums.EditWeights(moves, features, ends), LEXICON, 50)
    expected = math.log(obvious_total(*pair, costs[0]) / obvious_total(*pair, costs[1]))
    assert model.log_odds([pair[0]], [pair[1]])[0] == pytest.approx(expected)


def all_paths(edges, last, weights, half, cell=0, state=lattice.COPY):
    if cell == last:
        yield weights.ends[half, state], []
    for edge in np.flatnonzero(edges[:, lattice.SOURCE] == cell):
        _, target, operation, where, what = edges[edge]
        step = weights.moves[half, operation, state] * weights.features[[where, what], half].prod()
        for weight, path in all_paths(edges, last, weights, half, target, operation):
            yield step * weight, [edge, *path]


def test_sums_and_maxima_agree_with_listing_the_paths():
    model = EditModel(weights_of(random_parameters(1)), LEXICON, 50)
    _, cells, edges = lattice.lattice_of(model.encode([("ba", "ab 1")]), 0)
    match, other = (list(all_paths(edges, cells - 1, model.weights, half)) for half in range(2))
    expected = math.log(sum(weight for weight, _ in match) / sum(weight for weight, _ in other))
    assert model.log_odds(["ab 1"], ["BA"])[0] == pytest.approx(expected)
    assert sums.best_path(edges, cells, model.weights, 0) == max(match)[1]


def test_the_gradient_agrees_with_differences():
    parameters = random_parameters(2)
    model = EditModel(weights_of(parameters), LEXICON, 6)
    labels = np.array([1.0, 0, 1, 0, 1, 0])
    _, gradient = loss_and_gradient(model, parameters, PAIRS, labels)
    for seed in range(5):
        step = np.random.default_rng(seed).normal(0, 1e-6, len(parameters))
        up, down = (loss_and_gradient(model, parameters + sign * step, PAIRS, labels)[0] for sign in (1, -1))
        assert (up - down) / 2 == pytest.approx(gradient @ step, rel=1e-5)


@pytest.mark.parametrize("width", [1, 3, 12])
def test_an_alignment_spells_both_strings_in_any_band(width):
    model = EditModel(weights_of(random_parameters(3)), LEXICON, width)
    rng = random.Random(width)
    for _ in range(60):
        first, second = (" ".join(rng.choices(["ab", "a", "of", "(2)", "ii", "語"], k=rng.randrange(6))) for _ in "12")
        steps = model.alignment(first, second)
        assert ("".join(step.first for step in steps), "".join(step.second for step in steps)) == (first, second)
        assert np.isfinite(model.log_odds([first], [second])).all()


def test_training_learns_which_edits_matter():
    rng = random.Random(0)

    def example(match):
        word, number = "".join(rng.choices("abcdefgh", k=6)), rng.randrange(10, 99)
        return f"{word} {number}", f"{word[:3]}z{word[4:]} {number}" if match else f"{word} {number + 1}", match

    model = fit([example(n % 2 == 0) for n in range(600)], width=4)
    odds = model.log_odds(["bead 41", "bead 41"], ["bezd 41", "bead 47"])
    assert odds[0] > 1 > -1 > odds[1]
