import numpy as np
import pytest

from citedb.crf.adam import Adam


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_steps_follow_the_textbook_formulas(dtype):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3, 4)).astype(dtype)
    adam, wanted, mean, square = Adam([values], memory=100, decay=0.1), values.astype(float), 0, 0
    for step in range(1, 30):
        slope = rng.normal(size=values.shape).astype(dtype)
        adam.step([slope], rate=0.01)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        wanted -= 0.01 * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + 0.1 * wanted)
    assert values == pytest.approx(wanted, abs=1e-5)
