from itertools import pairwise

import numpy as np
import pytest

from citedb.crf import recurrent
from citedb.crf.arrays import offsets_of
from citedb.crf.products import multiply

SIZE, WIDTH = 3, 4
OFFSETS = offsets_of([2, 5, 0, 1, 5])


def slow_layer(inputs, weights):
    outputs = np.zeros((len(inputs), 2, WIDTH))
    for start, end in pairwise(OFFSETS):
        for side, order in enumerate((range(start, end), reversed(range(start, end)))):
            output, cell = np.zeros((2, WIDTH))
            for token in order:
                forget, offer, show = np.tanh(np.r_[inputs[token], output, 1] @ weights[side]).reshape(3, WIDTH)
                cell = (1 + forget) / 2 * cell + (1 - forget) / 2 * offer
                outputs[token, side] = output = (1 + show) / 2 * cell
    return outputs.reshape(len(inputs), -1)


def random_arrays():
    shapes = (OFFSETS[-1], SIZE), (2, SIZE + WIDTH + 1, 3 * WIDTH), (OFFSETS[-1], 2 * WIDTH)
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape).astype(np.float32) for shape in shapes]


@pytest.mark.parametrize("keep", [False, True])
def test_packed_steps_match_one_sequence_at_a_time(keep):
    inputs, weights, _ = random_arrays()
    packing = recurrent.pack(OFFSETS)
    outputs, _ = recurrent.run(inputs[packing.tokens], packing.steps, weights, keep=keep)
    assert outputs[packing.rows] == pytest.approx(slow_layer(inputs, weights), abs=5e-4)


def test_gradients_match_differences():
    inputs, weights, direction = random_arrays()
    packing = recurrent.pack(OFFSETS)
    _, trace = recurrent.run(inputs[packing.tokens], packing.steps, weights, keep=True)
    by_inputs, by_weights = recurrent.gradients(direction[packing.tokens], packing.steps, weights, trace)
    for array, gradient in ((inputs, by_inputs[packing.rows]), (weights, by_weights)):
        for place in np.ndindex(array.shape):
            values, original = [], array[place]
            for step in (0.002, -0.002):
                array[place] = original + step
                values.append((slow_layer(inputs, weights) * direction).sum())
            array[place] = original
            assert gradient[place] == pytest.approx((values[0] - values[1]) / 0.004, abs=5e-3)


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 1, 48), (7, 65, 96), (8, 5, 101), (3, 9, 7), (0, 4, 48)])
def test_products_match_numpy_and_stay_in_bounds(rows, depth, columns):
    rng = np.random.default_rng(0)
    left, right = rng.random((rows, depth), np.float32), rng.random((depth, columns), np.float32)
    padded = np.zeros((rows + 4, columns), np.float32)
    multiply(left, right, padded[:rows])
    assert padded[:rows] == pytest.approx(left @ right, rel=1e-5)
    assert not padded[rows:].any()
