"""ResNet-18 and ResNet-50 (He et al., 2016), and Res3D: the "Slow" 3D ResNet-50.

Res3D keeps a snippet's frames in the batch axis and uses 2D operations only, which every
runtime has fast kernels for.
"""

from functools import partial

from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.layers import Stages, batch_norm, convolve, time_as_rows

RESNET50_BLOCKS = {1: 3, 2: 4, 3: 6, 4: 3}


def _resnet18_early(images: KerasTensor) -> KerasTensor:
    x = _stem(images)
    for stage in (1, 2, 3):
        for number in (0, 1):
            x = _basic_block(x, stage, number)
    return x


def _resnet50_early(images: KerasTensor) -> KerasTensor:
    return _bottleneck_stages(res3d_per_frame(images), (3,), frames=None)


def res3d_per_frame(images: KerasTensor) -> KerasTensor:
    """The stem, res2 and res3, which see one frame: (batch, height / 8, width / 8, 512)."""
    return _bottleneck_stages(_stem(images), (1, 2), frames=None)


def res3d_across_frames(codes: KerasTensor) -> KerasTensor:
    """res4 and res5, averaged over time: from (batch, frames, h, w, 512) to (batch, h, w, 2048)."""
    frames = codes.shape[1]
    x = _bottleneck_stages(ops.reshape(codes, (-1, *codes.shape[2:])), (3, 4), frames)
    return ops.reshape(ops.mean(time_as_rows(x, frames), axis=1), (-1, *x.shape[1:]))


def _stem(images: KerasTensor) -> KerasTensor:
    x = ops.relu(batch_norm(convolve(images, "conv1", 64, 7, 2), "bn1"))
    return layers.MaxPooling2D(3, 2)(layers.ZeroPadding2D(1)(x))


def _layout(stage: int, number: int) -> tuple[str, int, int]:
    """A block's name, width and stride."""
    return f"layer{stage}.{number}", 32 * 2**stage, 2 if stage > 1 and number == 0 else 1


def _basic_block(inputs: KerasTensor, stage: int, number: int) -> KerasTensor:
    name, width, stride = _layout(stage, number)
    x = ops.relu(batch_norm(convolve(inputs, f"{name}.conv1", width, 3, stride), f"{name}.bn1"))
    x = batch_norm(convolve(x, f"{name}.conv2", width, 3), f"{name}.bn2")
    return _add_shortcut(inputs, x, name, stride)


def _bottleneck_stages(x: KerasTensor, stages: tuple[int, ...], frames: int | None) -> KerasTensor:
    for stage in stages:
        for number in range(RESNET50_BLOCKS[stage]):
            x = _bottleneck(x, stage, number, frames)
    return x


def _bottleneck(inputs: KerasTensor, stage: int, number: int, frames: int | None) -> KerasTensor:
    """With `frames`, the first convolution also spans three of them."""
    name, width, stride = _layout(stage, number)
    x = inputs if frames is None else time_as_rows(inputs, frames)
    kernel = 1 if frames is None else (3, 1)
    x = layers.Conv2D(width, kernel, padding="same", use_bias=False, name=f"{name}.conv1")(x)
    x = ops.relu(batch_norm(x, f"{name}.bn1"))
    if frames is not None:
        x = ops.reshape(x, (-1, *inputs.shape[1:3], width))
    x = ops.relu(batch_norm(convolve(x, f"{name}.conv2", width, 3, stride), f"{name}.bn2"))
    x = batch_norm(convolve(x, f"{name}.conv3", 4 * width), f"{name}.bn3")
    return _add_shortcut(inputs, x, name, stride)


def _add_shortcut(inputs: KerasTensor, x: KerasTensor, name: str, stride: int) -> KerasTensor:
    if inputs.shape != x.shape:
        inputs = convolve(inputs, f"{name}.downsample.0", x.shape[-1], 1, stride)
        inputs = batch_norm(inputs, f"{name}.downsample.1")
    return ops.relu(inputs + x)


# They map normalised (batch, height, width, 3) to (batch, height / 32, width / 32, 512 or 2048).
resnet18 = Stages(_resnet18_early, [partial(_basic_block, stage=4, number=n) for n in (0, 1)])
resnet50 = Stages(
    _resnet50_early, [partial(_bottleneck, stage=4, number=n, frames=None) for n in (0, 1, 2)]
)
