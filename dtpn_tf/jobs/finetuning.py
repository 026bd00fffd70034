"""Tuning a detector's backbone to the user's footage, by classifying its labelled moments."""

from collections.abc import Mapping
from pathlib import Path

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.watched import fit_to_videos
from dtpn_tf.classification.clips import background_clips, segment_clips
from dtpn_tf.classification.model import source_folder
from dtpn_tf.classification.settings import SIZES, ClassifierSettings
from dtpn_tf.detection.dense.choices import choose_rate
from dtpn_tf.jobs.classifier_training import fit_classifier
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.decoding import Video, usual_frame_rate
from dtpn_tf.video.resizing import Crop

FOLDER_NAME = "finetuning"
WINDOWS_A_SEGMENT = 32


def finetune_backbone(
    training: Annotations,
    files: Mapping[str, Path],
    backbone: PathLike | None,
    crop: Crop | None,
    model: Path,
    seed: int,
    steps: int | None,
) -> Path:
    """Trains `conv3d` on the segments and the background between them. Returns its folder."""
    videos = {name: Video(files[name]) for name in training.videos}
    labels = fit_to_videos(training, {name: video.duration for name, video in videos.items()})
    side = min(crop[2:]) if crop else max(min(video.size) for video in videos.values())
    clips = segment_clips(labels, files) + background_clips(labels, files)
    segments = [row for video in labels.videos.values() for row in video.segments]
    settings = {
        "method": "conv3d",
        "rate": choose_rate(segments, usual_frame_rate(files[name] for name in labels.videos)),
        "windows": WINDOWS_A_SEGMENT,
        "steps": steps,
        # Enlarging small frames would cost time and show no more.
        "size": min(ClassifierSettings.size, next((s for s in SIZES if s >= side), side)),
    }
    # Windows go right up to the boundaries, which the detector must learn to tell.
    fit_classifier(clips, model / FOLDER_NAME, settings, backbone, seed, edge=0, crop=crop)
    return source_folder(model / FOLDER_NAME, "conv3d")
