import numpy as np
import pytest

from dtpn_tf.detection.dense.targets import cell_grid, cell_targets, step_targets

CENTRES, SIZES = cell_grid(128, 5)


def asked_for(*rows):
    """The (start, end, class) that some cell must predict."""
    table = np.array(rows).reshape(-1, 3)
    targets = cell_targets(table[:, :2], table[:, 2].astype(int), 128, 5, classes=3)
    spans = CENTRES[:, None] + targets["distances"] * SIZES[:, None] * [-1, 1]
    cells, labels = np.nonzero(targets["classes"])
    return {(*spans[cell].round(6), label) for cell, label in zip(cells, labels, strict=True)}


def test_the_grid():
    centres, sizes = cell_grid(4, 3)
    assert centres.tolist() == [0.5, 1.5, 2.5, 3.5, 1, 3, 2]
    assert sizes.tolist() == [1, 1, 1, 1, 2, 2, 4]


@pytest.mark.parametrize("length", [0.2, 1, 3, 7.9, 8, 31, 100, 500])
def test_a_segment_of_any_length_is_asked_for_exactly(length):
    row = (round(64.05 - length / 2, 6), round(64.05 + length / 2, 6), 1)
    assert asked_for(row) == {row}


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [(10, 30, 0), (10, 30, 2)],
        [(10, 30, 0), (18, 38, 1)],
        [(10, 30, 0), (18, 38, 0)],
        [(10, 90, 0), (48, 52, 1)],
    ],
    ids=["background", "two labels", "overlap", "same class", "nested"],
)
def test_every_segment_gets_cells(rows):
    assert asked_for(*rows) == set(rows)


def test_cover_and_edges():
    targets = step_targets(np.array([[1.25, 3.0]]), np.array([1]), length=4, classes=2)
    assert targets["cover"].T.tolist() == [[0, 0, 0, 0], [0, 0.75, 1, 0]]
    assert targets["edges"].T.tolist() == [[0.25, 0.75, 0, 0], [0, 0, 0.5, 0.5]]
