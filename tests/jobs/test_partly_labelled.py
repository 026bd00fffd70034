import numpy as np
import pytest

from dtpn_tf import Detection, evaluate, read_labels, train
from tests.helpers import make_npy

HEADER = "video,start,end,label\n"


def test_a_half_labelled_video_scores_as_its_labelled_half(tmp_path):
    (tmp_path / "l.csv").write_text(HEADER + "v,1,2,a\nv,4,5,a\nv,8,12,a\nv,15,16,a\n")
    (tmp_path / "half.csv").write_text(HEADER + "v,1,2,a\nv,4,5,a\nv,8,10,a\n")
    (tmp_path / "watched.csv").write_text("video,start,end\nv.mp4,0,6\nv.mp4,5,10\n")
    inside = [Detection(1, 2, "a", 0.5), Detection(6, 7, "a", 0.6)]
    labels = read_labels(tmp_path / "l.csv", labelled=tmp_path / "watched.csv")
    whole = evaluate(
        labels, {"v": [*inside, Detection(8, 14, "a", 0.4), Detection(17, 18, "a", 1)]}
    )
    half = evaluate(tmp_path / "half.csv", {"v": [*inside, Detection(8, 10, "a", 0.4)]})
    assert whole.to_json() == half.to_json()
    assert 0 < whole.average_map < 1


@pytest.mark.parametrize(
    "settings",
    [{"steps": 3, "width": 4, "levels": 1}, {"preset": "paper", "epochs": 2, "branches": ["pool"]}],
    ids=["default", "paper"],
)
def test_unwatched_time_does_not_reach_the_model(tmp_path, settings):
    (tmp_path / "l.csv").write_text(HEADER + "v,6,8,a\nv,15,16,a\n")
    (tmp_path / "watched.csv").write_text("video,start,end\nv,5,10\n")
    labels = read_labels(tmp_path / "l.csv", labelled=tmp_path / "watched.csv")
    rows, weights = np.random.default_rng(0).normal(size=(200, 3)), []
    for unwatched in (0, 50):
        rows[:50] = rows[100:] = unwatched
        folder = make_npy(tmp_path / f"features{unwatched}" / "v.npy", rows).path.parent
        model = tmp_path / f"model{unwatched}"
        train(labels, model, features=folder, feature_stride=1, feature_fps=10, **settings)
        weights.append((model / "detector.safetensors").read_bytes())
    assert weights[0] == weights[1]
