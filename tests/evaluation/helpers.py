from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.segments.events import Detection, Segment


def truth(**videos):
    rows = {name: VideoLabels(tuple(Segment(*row) for row in videos[name])) for name in videos}
    return Annotations("labels", rows)


def found(**videos):
    return {name: [Detection(*row) for row in rows] for name, rows in videos.items()}


def events(**videos):
    return {
        name: [Detection(*row, confident=True) for row in rows] for name, rows in videos.items()
    }
