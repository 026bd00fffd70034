import json

import pytest

from dtpn_tf.annotations.activitynet import read_annotations, read_detections, write_detections
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection, Segment


def database(tmp_path, row):
    path = tmp_path / "labels.json"
    path.write_text(json.dumps({"database": {"clip": {"annotations": [row]}}}))
    return path


def test_times_may_be_strings(tmp_path):
    labels = read_annotations(database(tmp_path, {"segment": ["1.5", 2], "label": "a"}))
    assert labels.videos["clip"].segments == (Segment(1.5, 2.0, "a"),)


@pytest.mark.parametrize("segment", [[2, 1], [0, float("nan")], ["soon", 1], [1], None])
def test_bad_spans_name_the_file_and_video(tmp_path, segment):
    with pytest.raises(InputError, match=r"labels\.json.*'clip'"):
        read_annotations(database(tmp_path, {"segment": segment, "label": "a"}))


def test_detections_come_back_as_written(tmp_path):
    results = {"vidéo 1": [Detection(0.5, 2.0, "ça", 0.25)], "empty": []}
    write_detections(tmp_path / "found.json", results)
    assert read_detections(tmp_path / "found.json") == results
