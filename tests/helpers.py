"""Small inputs that the tests make for themselves."""

import io

import cv2
import numpy as np

from dtpn_tf.video.sampling import PyramidSampling


def write_video(path, frames, rate=10):
    path.parent.mkdir(parents=True, exist_ok=True)
    height, width = frames[0].shape[:2]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, (width, height))
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def numbered_frames(count):
    """Frames that show their own number, as 16 black or white bars."""
    bits = (np.arange(count)[:, None] >> np.arange(16)) & 1
    bars = np.repeat(bits * 255, 8, axis=1).astype(np.uint8)
    return [np.tile(row[None, :, None], (32, 1, 3)) for row in bars]


def number_on(frame):
    bars = cv2.resize(frame, (16, 1), interpolation=cv2.INTER_AREA)[0, :, 0]
    return int(((bars > 127) << np.arange(16)).sum())


def make_record(path, rows, duration=10.0, sampling=None, backbone="mobilenet"):
    from dtpn_tf.features.records import FeatureRecord, write_record
    from dtpn_tf.features.spec import FeatureSpec

    spec = FeatureSpec(backbone, "0" * 16, sampling or PyramidSampling())
    write_record(path, io.BytesIO(rows.astype("<f2").tobytes()), rows.shape, spec, duration, "test")
    return FeatureRecord(path)


def make_npy(path, rows, step=0.1):
    from dtpn_tf.features.npy import NpyFeatures
    from dtpn_tf.features.rows import Timing

    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, rows)
    return NpyFeatures(path, Timing(step), None)
