"""Giving a detector its weights, and scoring it on the monitored videos as it learns."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import keras
import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import Found
from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.folder import Model
from dtpn_tf.evaluation.protocols import THUMOS_TIOU
from dtpn_tf.evaluation.scores import score
from dtpn_tf.features.rows import Features
from dtpn_tf.jobs.detection import Detector
from dtpn_tf.progress import counted
from dtpn_tf.report.plots import timeline_picture
from dtpn_tf.segments.events import Detection
from dtpn_tf.training.cluster import cluster_strategy, is_chief
from dtpn_tf.training.loop import Monitored, fit

TIMELINES = 3


def fit_detector(
    model: Model,
    examples: Sequence[Example],
    statistics: tuple[np.ndarray, np.ndarray],
    monitored: Annotations,
    features: Mapping[str, Features],
    folder: Path,
    seed: int,
) -> Found:
    """Returns what the trained `model` finds in the monitored videos."""
    detector, cluster = Detector(model, folder), cluster_strategy()
    found: dict[str, list[Detection]] = {}

    def build() -> keras.Model:
        network = model.detector.build_network()
        network.get_layer("standardise").adapt(*statistics)
        return network

    def monitor(network: keras.Model) -> Monitored:
        # The trained network may be spread over devices and work in float16; detection's is not.
        model.detector.network.set_weights(network.get_weights())
        if not monitored.classes:
            return {}
        for name in counted(monitored.videos, "Monitoring"):
            found[name] = detector.detect_features(features[name])
        return _scores_and_timelines(monitored, found, features)

    network = fit(model.detector.task(examples, build, seed), folder, seed, monitor, cluster)
    if not found and is_chief(cluster):
        # A run that was stopped after its last step has not been monitored since.
        monitor(network)
    return found


def _scores_and_timelines(
    labels: Annotations, found: Found, features: Mapping[str, Features]
) -> Monitored:
    shown = sorted(labels.videos, key=lambda name: not labels.videos[name].segments)[:TIMELINES]
    pictures = {
        name: timeline_picture(features[name].duration, labels.videos[name].segments, found[name])
        for name in shown
    }
    return {
        "mAP@0.3:0.7": score(labels, found, THUMOS_TIOU).average_map,
        "mAP@0.5:0.95": score(labels, found).average_map,
        **pictures,
    }
