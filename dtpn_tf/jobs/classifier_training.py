"""The job that trains a clip classifier."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.backbones import catalog
from dtpn_tf.backbones.catalog import Backbone, find_backbone, read_backbone
from dtpn_tf.backbones.streams import STAGES, WINDOW_FRAMES
from dtpn_tf.classification import fusion
from dtpn_tf.classification.clips import Clip, by_file
from dtpn_tf.classification.footage import Footage
from dtpn_tf.classification.linear import MOST_CLIPS_WITH_WIDE_DESCRIPTORS, fit_linear
from dtpn_tf.classification.locator import Locator
from dtpn_tf.classification.model import LINEAR_NAME, MANIFEST_NAME, ClassifierModel, source_folder
from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.classification.sources import Frozen, Source, Stream
from dtpn_tf.classification.tables import read_boxes
from dtpn_tf.classification.tuning import tune
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.jobs.classification import Classifier
from dtpn_tf.jobs.clips import labelled_clips
from dtpn_tf.jobs.inputs import refuse_unreadable
from dtpn_tf.progress import counted
from dtpn_tf.storage.files import PathLike, check_writable, file_stamp, scratch_file
from dtpn_tf.storage.names import digest_of
from dtpn_tf.training.run import RUN_NAME, check_folder, claim_folder, run_folder
from dtpn_tf.video.decoding import usual_frame_rate

PROBE_BACKBONE, STREAM_BACKBONE = "dinov2", "mobilenet"
# Each of its windows is long, and costs as much as five of the others'.
XCLIP_WINDOWS = 2
# What a trained stream brings to a fusion, since it learned from pictures made that way.
STREAM_SETTINGS = ("size", "locate", "locator_size", "locator_frames")

log = logging.getLogger(__name__)


def train_classifier(
    model: PathLike,
    *,
    clips: PathLike | None = None,
    annotations: PathLike | Annotations | None = None,
    videos: PathLike | None = None,
    subset: str | None = None,
    backbone: PathLike | None = None,
    streams: Sequence[PathLike] = (),
    boxes: PathLike | None = None,
    seed: int = 0,
    **settings: Any,
) -> Classifier:
    """Trains on `clips`, or on the segments of `annotations`, into the folder `model`.

    `streams` are trained classifiers, whose spatial and temporal networks a fusion takes over.
    """
    ClassifierSettings.of(settings)
    found = labelled_clips(clips, annotations, videos, subset, "training")
    given = read_boxes(boxes, by_file(found)) if boxes else {}
    reused = [ClassifierModel.load(folder) for folder in streams]
    return Classifier(
        fit_classifier(found, run_folder(model), settings, backbone, seed, reused, given)
    )


def fit_classifier(
    clips: list[Clip],
    folder: Path,
    given: dict[str, Any],
    backbone: PathLike | None,
    seed: int,
    reused: Sequence[ClassifierModel] = (),
    boxes: Mapping[str, np.ndarray] | None = None,
    **framing: Any,
) -> ClassifierModel:
    """`framing` changes the `Camera`, for a model that will serve only as a backbone."""
    classes = sorted({clip.label for clip in clips})
    if len(classes) < 2:
        raise InputError(
            f"A classifier needs clips of two classes or more, and all are {some_of(classes)}."
        )
    files = {clip.video: clip.path for clip in clips}
    check_writable(folder / RUN_NAME)
    refuse_unreadable(files, None)
    gap = round(1 / usual_frame_rate(files.values()), 6)
    settings, ready = _with_streams({"frame_gap": gap, **given}, reused, classes, bool(boxes))
    if settings.method == "cooccurrence" and len(clips) > MOST_CLIPS_WITH_WIDE_DESCRIPTORS:
        raise InputError(f"cooccurrence takes at most {MOST_CLIPS_WITH_WIDE_DESCRIPTORS:,} clips.")
    start = find_backbone(backbone or (STREAM_BACKBONE if settings.streams else PROBE_BACKBONE))
    if start.architecture == "xclip" and "windows" not in given:
        settings = dataclasses.replace(settings, windows=XCLIP_WINDOWS)
    run = {
        "preset": "classifier",
        "settings": dataclasses.asdict(settings),
        "seed": seed,
        "framing": framing,
        "weights": [start.digest, *(ready[name].digest for name in sorted(ready))],
        "clips": digest_of([(*clip[2:], clip.video, file_stamp(clip.path)) for clip in clips]),
        "boxes": digest_of(sorted((name, rows.tolist()) for name, rows in (boxes or {}).items())),
    }
    check_folder(folder, run)
    if (folder / MANIFEST_NAME).exists():
        log.info("%s is already trained.", folder)
        return ClassifierModel.load(folder)

    sources: list[Source] = [
        Stream(name, ready.get(name) or _untrained(name, start, settings), settings, len(classes))
        for name in settings.streams
    ] or [Frozen(start, settings)]
    locator = Locator(settings) if settings.locate else None
    model = ClassifierModel(settings, classes, sources, locator, bool(boxes) and not locator)
    log.info("Training %s on %d clips of %d classes.", settings.method, len(clips), len(classes))
    failures: dict[str, str] = {}
    footage = dataclasses.replace(model.camera(boxes or {}), **framing).film_all(clips, failures)
    if failures:
        raise InputError(f"Training cannot go on without {some_of(failures)}.")

    claim_folder(folder, run)
    for number, stream in enumerate(sources):
        if isinstance(stream, Stream) and stream.name not in ready:
            own = source_folder(folder, stream.name)
            if not (own / catalog.MANIFEST_NAME).exists():
                log.info("Fine-tuning the %s network.", stream.name)
                tune(stream, footage, classes, own, seed)
            sources[number] = Stream(stream.name, read_backbone(own), settings, len(classes))
    if not settings.votes:
        model.linear = _fit_linear(model, footage, folder)
    model.save(folder)
    return model


def _with_streams(
    given: dict[str, Any], reused: Sequence[ClassifierModel], classes: list[str], has_boxes: bool
) -> tuple[ClassifierSettings, dict[str, Backbone]]:
    """The settings, as the trained streams need them, and those streams' weights by name."""
    needed = ClassifierSettings.of(given).streams
    ready: dict[str, Backbone] = {}
    if reused and len(needed) < 2:
        raise InputError("--streams is for late_fusion, early_fusion and cooccurrence.")
    for other in reused:
        offered = {s.name: s.backbone for s in other.sources if s.name in needed}
        if not offered or set(offered) & set(ready):
            raise InputError(f"--streams: a {other.settings.method} model adds no missing stream.")
        if other.classes != classes:
            raise InputError("--streams: a model has other classes than these clips.")
        if other.needs_boxes and not has_boxes:
            raise InputError("--streams: a model learned from --boxes, which must be given again.")
        flow = ("subtract_mean_flow", "frame_gap") if "temporal" in offered else ()
        for name in (*STREAM_SETTINGS, *flow):
            value = getattr(other.settings, name)
            if name != "frame_gap" and given.get(name, value) != value:
                raise InputError(f"--streams: a model has --{name} {value}, not {given[name]}.")
            given = given | {name: value}
        ready |= offered
    return ClassifierSettings.of(given), ready


def _untrained(name: str, start: Backbone, settings: ClassifierSettings) -> Backbone:
    if start.architecture not in STAGES or (start.architecture == "res3d" and name != "conv3d"):
        raise InputError(f"--method {settings.method} cannot fine-tune {start.architecture}.")
    in_3d = name == "conv3d"
    return dataclasses.replace(
        start,
        origin=f"{start.origin}, fine-tuned as {name}",
        size=settings.size,
        frames=WINDOW_FRAMES if in_3d else None,
        frame_gap=settings.frame_gap if in_3d else None,
    )


def _fit_linear(
    model: ClassifierModel, footage: Sequence[Footage], folder: Path
) -> dict[str, np.ndarray]:
    labels = []
    with scratch_file(folder / LINEAR_NAME) as file:
        for video in counted(footage, "Describing clips"):
            for clip, means in model.mean_evidence(video):
                file.write(np.asarray(fusion.descriptor(means, model.settings)).tobytes())
                labels.append(model.classes.index(video.clips[clip].label))
        file.flush()
        descriptors = np.memmap(file, "float32", "r").reshape(len(labels), -1)
        return fit_linear(descriptors, np.array(labels), model.settings.method == "probe")
