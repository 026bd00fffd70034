"""Find what happens when in untrimmed video."""

from typing import TYPE_CHECKING, Any

from dtpn_tf.quiet import import_quietly

if TYPE_CHECKING:
    from dtpn_tf.errors import InputError
    from dtpn_tf.jobs.by_name import NameDetector
    from dtpn_tf.jobs.classification import Classifier
    from dtpn_tf.jobs.classifier_training import train_classifier
    from dtpn_tf.jobs.detection import Detector
    from dtpn_tf.jobs.evaluation import evaluate
    from dtpn_tf.jobs.extraction import extract
    from dtpn_tf.jobs.inspection import inspect
    from dtpn_tf.jobs.labels import read_labels
    from dtpn_tf.jobs.report import write_report
    from dtpn_tf.jobs.training import train
    from dtpn_tf.segments.events import Detection

__all__ = [
    "Classifier",
    "Detection",
    "Detector",
    "InputError",
    "NameDetector",
    "evaluate",
    "extract",
    "inspect",
    "read_labels",
    "train",
    "train_classifier",
    "write_report",
]

# Loaded on first use, since TensorFlow takes seconds to import.
_MODULES = {
    "Classifier": "jobs.classification",
    "Detection": "segments.events",
    "Detector": "jobs.detection",
    "InputError": "errors",
    "NameDetector": "jobs.by_name",
    "evaluate": "jobs.evaluation",
    "extract": "jobs.extraction",
    "inspect": "jobs.inspection",
    "read_labels": "jobs.labels",
    "train": "jobs.training",
    "train_classifier": "jobs.classifier_training",
    "write_report": "jobs.report",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'dtpn_tf' has no attribute '{name}'")
    return getattr(import_quietly(f"dtpn_tf.{_MODULES[name]}"), name)
