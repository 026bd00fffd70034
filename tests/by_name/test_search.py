import numpy as np
import pytest

from dtpn_tf import InputError
from dtpn_tf.by_name.names import as_phrase, read_names
from dtpn_tf.by_name.pieces import LONGEST, LOOKS_A_SECOND, Pieces, find_pieces
from dtpn_tf.by_name.search import find_events
from dtpn_tf.video.decoding import Video
from tests.helpers import write_video


def confident(winners, changes):
    """Pieces of 2 s, each won by name 0, name 1 or the rival 2."""
    pieces = Pieces(2.0 * np.arange(len(changes)), np.array(changes, float))
    found = find_events(12 * np.eye(3)[winners], pieces, ["a", "b"], 0.7)
    return sorted(event[:3] for event in found if event.confident)


def test_pieces_of_one_name_join_and_a_rival_is_no_event():
    assert confident([0, 0, 2, 2, 1], [0, 1, 9, 1, 9, 0]) == [(0, 4, "a"), (8, 10, "b")]
    assert confident([2, 2], [0, 9, 0]) == []


def test_one_odd_piece_parts_an_event_only_where_the_picture_changes():
    assert confident([0, 0, 2, 0, 0], [0] * 6) == [(0, 10, "a")]
    assert confident([0, 0, 2, 0, 0], [0, 0, 9, 9, 0, 0]) == [(0, 4, "a"), (6, 10, "a")]


@pytest.mark.parametrize("lengths", [(1,), (13, 110, 21)])
def test_pieces_end_at_cuts_and_cover_the_video(tmp_path, lengths):
    shades = np.repeat([30, 200, 90][: len(lengths)], lengths)
    frames = [np.full((48, 64, 3), shade, np.uint8) for shade in shades]
    edges = find_pieces(Video(write_video(tmp_path / "v.mp4", frames)), None).edges
    assert (edges[0], edges[-1]) == (0, sum(lengths) / 10)
    assert np.diff(edges).max() <= (LONGEST + 1) / LOOKS_A_SECOND
    assert all(np.abs(edges - cut / 10).min() < 0.1 for cut in np.cumsum(lengths))


def test_names_come_from_a_text_a_list_or_a_file(tmp_path):
    assert read_names(" push ups, squats,,Push Ups") == ["push ups", "squats"]
    assert read_names(["frying, slowly"]) == ["frying, slowly"]
    (tmp_path / "names.csv").write_text('# mine\r\n"frying, slowly",\r\n\r\ncafé\r\n', "utf-16")
    assert read_names(str(tmp_path / "names.csv")) == ["frying, slowly", "café"]
    assert as_phrase("BodyWeightSquats") == as_phrase("body_weight  squats") == "body weight squats"


@pytest.mark.parametrize(
    ("given", "message"), [(" , ", "1 to 1,000"), ("no.txt", "cannot be read")]
)
def test_no_names_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        read_names(given)
