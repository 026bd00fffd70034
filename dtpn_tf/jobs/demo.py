"""The whole product on drawn videos, through the same jobs as a user's run."""

import logging
from pathlib import Path

from dtpn_tf.annotations.formats.activitynet import write_annotations
from dtpn_tf.errors import InputError
from dtpn_tf.evaluation.scores import Evaluation
from dtpn_tf.jobs.demo_videos import Scene, draw_videos
from dtpn_tf.jobs.evaluation import evaluate
from dtpn_tf.jobs.report import write_report
from dtpn_tf.jobs.training import train
from dtpn_tf.storage.files import PathLike

log = logging.getLogger(__name__)


def demo(output: PathLike) -> Evaluation:
    """Fills `output` with videos, labels, a model and a report. Scores the unseen videos."""
    videos, labels_file = Path(output, "videos"), Path(output, "annotations.json")
    if any(Path(output).glob("[!.]*")) and not (videos / "ball_00.mp4").exists():
        raise InputError(f"{output}: holds files that are not the demo's. Choose another --output.")
    log.info("Drawing videos.")
    labels = draw_videos(videos, {"training": 20, "validation": 6}, Scene())
    write_annotations(labels_file, labels)
    detector = train(labels_file, Path(output, "model"), videos=videos)
    results = detector.detect_videos(videos, labels.subset("validation").videos)
    found = results.write(Path(output, "detections.json"))
    write_report(
        found, Path(output, "report"), annotations=labels, videos=videos, protocol="thumos"
    )
    return evaluate(labels, results, protocol="thumos")
