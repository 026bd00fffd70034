"""The job that turns videos into a folder of feature records."""

from typing import Any

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.detection.presets import DEFAULT_BACKBONES, DEFAULT_PRESET, make_settings
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.store import extract_missing
from dtpn_tf.jobs.inputs import as_annotations, find_videos, skip_unreadable
from dtpn_tf.storage.files import PathLike


def extract(
    videos: PathLike,
    features: PathLike,
    *,
    annotations: PathLike | Annotations | None = None,
    preset: str = DEFAULT_PRESET,
    backbone: PathLike | None = None,
    **settings: Any,
) -> dict[str, str]:
    """Writes a record for each video that has no current one.

    Returns a message for each video that failed, by id.
    """
    chosen = make_settings(preset, settings)
    ids = None if annotations is None else as_annotations(annotations).videos
    files, failures = skip_unreadable(find_videos(videos, ids))
    extractor = Extractor(find_backbone(backbone or DEFAULT_BACKBONES[preset]), chosen.sampling)
    extract_missing(extractor, files, features)
    return failures
