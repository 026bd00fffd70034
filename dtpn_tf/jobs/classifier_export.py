"""A classifier as a SavedModel."""

from pathlib import Path

import tensorflow as tf

from dtpn_tf.classification.model import ClassifierModel
from dtpn_tf.classification.sources import Source
from dtpn_tf.serving.saved_model import Signature, write_saved_model
from dtpn_tf.storage.files import PathLike


def export_classifier(model: ClassifierModel, folder: PathLike) -> Path:
    networks = [network for source in model.sources for network in source.networks]

    def of_window(window: tuple[tf.Tensor, ...]) -> dict[str, tf.Tensor]:
        pairs = zip(model.sources, window, strict=True)
        codes = {source.name: source.codes_in_graph(own[None]) for source, own in pairs}
        return {name: part[0] for name, part in model.evidence(codes).items()}

    specs = [_input_of(source) for source in model.sources]
    one = tuple(tf.TensorSpec(spec.shape[1:], tf.uint8) for spec in specs)
    # Traced once, though the graph calls it both before and in its loop.
    evidence = tf.function(of_window, [one], autograph=False)

    def classify(*views: tf.Tensor) -> dict[str, tf.Tensor]:
        sums = tf.foldl(
            lambda total, window: tf.nest.map_structure(tf.add, total, evidence(window)),
            tuple(view[1:] for view in views),
            evidence(tuple(view[0] for view in views)),
            parallel_iterations=1,
        )
        count = tf.cast(tf.shape(views[0])[0], tf.float32)
        scores, _ = model.decide({name: total / count for name, total in sums.items()})
        classes, best = tf.constant(model.classes), tf.argmax(scores)
        return {"label": classes[best], "score": scores[best], "classes": classes, "scores": scores}

    return write_saved_model(folder, networks, {"classify": Signature(classify, specs)})


def _input_of(source: Source) -> tf.TensorSpec:
    view = source.view
    shape = None, 1 if view.flow else len(view.offsets), view.size, view.size, 3
    return tf.TensorSpec(shape, tf.uint8, "flow" if view.flow else "frames")
