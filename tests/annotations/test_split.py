import pytest

from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.annotations.split import split_for_training
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Segment


def labels(subsets, names=None):
    names = names or ["a"] * len(subsets)
    rows = enumerate(zip(subsets, names, strict=True))
    return Annotations("f", {f"v{i}": VideoLabels((Segment(0, 1, n),), s) for i, (s, n) in rows})


def test_other_subsets_are_not_read():
    parts = split_for_training(labels(["training", "validation", "test"]), None, None, 0)
    assert [list(part.videos) for part in parts] == [["v0"], ["v1"]]


def test_training_on_validation_never_monitors_it_or_the_test_set():
    training, monitored = split_for_training(
        labels(["validation"] * 5 + ["test"]), "validation", None, 0
    )
    assert (len(training.videos), len(monitored.videos)) == (4, 1)
    assert "v5" not in {**training.videos, **monitored.videos}


@pytest.mark.parametrize("seed", range(10))
def test_a_held_out_part_leaves_every_class_in_training(seed):
    everything = labels([None] * 10, ["common"] * 5 + list("vwxyz"))
    training, monitored = split_for_training(everything, None, None, seed)
    assert training.classes == everything.classes
    assert len(monitored.videos) == 2
    assert not set(training.videos) & set(monitored.videos)
    assert split_for_training(everything, None, None, seed) == (training, monitored)


def test_an_empty_subset_names_those_that_exist():
    with pytest.raises(InputError, match=r"no video in subset 'training'.*test, train"):
        split_for_training(labels(["train", "test"]), None, None, 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_group_stays_on_one_side(seed):
    videos = {
        f"v{i}": VideoLabels((Segment(0, 1, "a"),), group=f"mouse {i % 4}") for i in range(12)
    }
    parts = split_for_training(Annotations("f", videos), None, None, seed)
    training, monitored = ({video.group for video in part.videos.values()} for part in parts)
    assert (len(training), len(monitored), len(training | monitored)) == (3, 1, 4)
