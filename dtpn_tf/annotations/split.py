"""Which videos train a model, and which monitor it."""

import collections
import random

from dtpn_tf.annotations.labels import Annotations, subset_name
from dtpn_tf.errors import InputError

HELD_OUT_SHARE = 0.2


def training_part(annotations: Annotations, train_subset: str | None) -> Annotations:
    if train_subset or annotations.subsets:
        annotations = annotations.subset(train_subset or "training")
    if not annotations.classes:
        raise InputError(f"{annotations.source}: the training videos have no labelled segment.")
    return annotations


def split_for_training(
    annotations: Annotations, train_subset: str | None, monitor_subset: str | None, seed: int
) -> tuple[Annotations, Annotations]:
    """Returns the training videos and the monitored ones, which may be none."""
    training = training_part(annotations, train_subset)
    train_subset = subset_name(train_subset or "training")
    if monitor_subset == "none":
        return training, training.only([])
    if monitor_subset is None:
        if train_subset == "validation" or "validation" not in annotations.subsets:
            return hold_out(training, seed)
        monitor_subset = "validation"
    if subset_name(monitor_subset) == train_subset:
        raise InputError(
            f"Subset '{train_subset}' cannot both train and monitor a model. "
            "Give another --monitor_subset, or none."
        )
    return training, annotations.subset(monitor_subset)


def hold_out(annotations: Annotations, seed: int) -> tuple[Annotations, Annotations]:
    """Sets a seeded part of the videos aside, a group at a time, but never the last of a class."""
    groups = collections.defaultdict(list)
    for video_id, video in sorted(annotations.videos.items()):
        groups[video.group or video_id].append(video_id)
    classes = {name: annotations.only(ids).classes for name, ids in groups.items()}
    groups_left = collections.Counter(label for labels in classes.values() for label in labels)
    order = sorted(groups)
    random.Random(seed).shuffle(order)
    held: list[str] = []
    for name in order:
        if len(held) >= round(HELD_OUT_SHARE * len(annotations.videos)):
            break
        if all(groups_left[label] > 1 for label in classes[name]):
            groups_left.subtract(classes[name])
            held += groups[name]
    kept = sorted(set(annotations.videos) - set(held))
    return annotations.only(kept), annotations.only(sorted(held))
