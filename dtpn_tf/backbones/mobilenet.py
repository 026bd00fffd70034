"""MobileNetV3-Large (Howard et al., 2019), up to its last feature map."""

from functools import partial

from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.layers import Block, Stages, batch_norm, convolve, spatial_mean

# For each block: kernel, stride, expanded width, squeezed width (0 for none), output width.
STAGES = (
    ((3, 2, 64, 0, 24), (3, 1, 72, 0, 24)),
    ((5, 2, 72, 24, 40), (5, 1, 120, 32, 40), (5, 1, 120, 32, 40)),
    ((3, 2, 240, 0, 80), (3, 1, 200, 0, 80), (3, 1, 184, 0, 80), (3, 1, 184, 0, 80)),
    ((3, 1, 480, 120, 112), (3, 1, 672, 168, 112)),
    ((5, 2, 672, 168, 160), (5, 1, 960, 240, 160), (5, 1, 960, 240, 160)),
)


def _early(images: KerasTensor) -> KerasTensor:
    stem = ops.hard_silu(batch_norm(convolve(images, "conv_stem", 16, 3, 2), "bn1"))
    x = ops.relu(batch_norm(convolve(stem, "blocks.0.0.conv_dw", None, 3), "blocks.0.0.bn1"))
    x = stem + batch_norm(convolve(x, "blocks.0.0.conv_pw", 16), "blocks.0.0.bn2")
    for stage, blocks in enumerate(STAGES[:-1], start=1):
        activate = ops.relu if stage < 3 else ops.hard_silu
        for number, shape in enumerate(blocks):
            x = _inverted_residual(x, f"blocks.{stage}.{number}", shape, activate)
    return x


def _widen(x: KerasTensor) -> KerasTensor:
    return ops.hard_silu(batch_norm(convolve(x, "blocks.6.0.conv", 960), "blocks.6.0.bn1"))


def _inverted_residual(
    inputs: KerasTensor, name: str, shape: tuple[int, ...], activate: Block
) -> KerasTensor:
    kernel, stride, expanded, squeezed, width = shape
    x = activate(batch_norm(convolve(inputs, f"{name}.conv_pw", expanded), f"{name}.bn1"))
    x = activate(batch_norm(convolve(x, f"{name}.conv_dw", None, kernel, stride), f"{name}.bn2"))
    if squeezed:
        gate = layers.Conv2D(squeezed, 1, name=f"{name}.se.conv_reduce")(spatial_mean(x, True))
        gate = layers.Conv2D(expanded, 1, name=f"{name}.se.conv_expand")(ops.relu(gate))
        x = x * ops.hard_sigmoid(gate)
    x = batch_norm(convolve(x, f"{name}.conv_pwl", width), f"{name}.bn3")
    return inputs + x if inputs.shape == x.shape else x


_LAST_BLOCKS = [
    partial(_inverted_residual, name=f"blocks.5.{number}", shape=shape, activate=ops.hard_silu)
    for number, shape in enumerate(STAGES[-1])
]
# Maps normalised (batch, height, width, 3) to (batch, height / 32, width / 32, 960).
mobilenet = Stages(_early, [*_LAST_BLOCKS, _widen])
