"""The default features in eager PyTorch, with timm's MobileNet."""

import functools
from collections.abc import Callable

import numpy as np
import timm
import torch
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d, avg_pool2d, conv2d, pad

from dtpn_tf.backbones.catalog import PRETRAINED, find_backbone
from experiments.torch_reference import normalised

SIZE, ZOOM = 224, 112


@functools.cache
def motion_reference() -> Callable[[np.ndarray], np.ndarray]:
    """Maps uint8 (batch, 2, 224, 224, 3) to (batch, channels)."""
    backbone = find_backbone("mobilenet")
    model = timm.create_model(f"hf-hub:{PRETRAINED['mobilenet']}", pretrained=True).eval()
    model = model.to(memory_format=torch.channels_last)

    def encoded(images: Tensor) -> Tensor:
        images = images.contiguous(memory_format=torch.channels_last)
        return model.forward_features(images).mean((2, 3))

    @torch.inference_mode()
    def run(pairs: np.ndarray) -> np.ndarray:
        before, after = (torch.from_numpy(pairs) / 255).permute(1, 0, 4, 2, 3)
        change, grey = after - before, torch.stack([before.mean(1), after.mean(1)], 1)
        movement = (avg_pool2d(change.abs().mean(1, True), 4) - 0.01).relu() ** 2 + 1e-8
        places = (torch.arange(SIZE // 4) + 0.5) / (SIZE // 4)
        shares = torch.cat([movement.sum(3), movement.sum(2)], 1) / movement.sum((2, 3))[..., None]
        centre = shares @ places
        spread = (shares @ places**2 - centre**2).clamp(min=1e-6).sqrt()
        zoomed = _zoom(torch.cat([change, grey], 1), centre, spread)
        parts = [
            encoded(normalised(pairs[:, 0], backbone)),
            encoded(2.5 * zoomed[:, :3] / (zoomed[:, :3].abs() + 0.12)),
            *(_flow_summary(avg_pool2d(grey, factor), movement) for factor in (2, 8)),
            *(_flow_summary(avg_pool2d(zoomed[:, 3:], factor), None) for factor in (2, 4)),
            *(centre, spread, movement.mean((2, 3)).log(), _grid(grey[:, :1], 16)),
        ]
        return torch.cat(parts, 1).numpy()

    return run


def _zoom(images: Tensor, centre: Tensor, spread: Tensor) -> Tensor:
    half = (2.2 * spread.amax(1, True)).clamp(0.07, 0.5)
    steps = (torch.arange(ZOOM) + 0.5) / ZOOM * 2 - 1
    places = (centre.clamp(half, 1 - half)[..., None] + (half * steps)[:, None]) * SIZE - 0.5
    width = (half * 2 * SIZE / ZOOM).clamp(min=1)[..., None, None]
    weights = (1 - (places[..., None] - torch.arange(SIZE)).abs() / width).relu()
    weights = weights / weights.sum(-1, True)
    return weights[:, :1] @ images @ weights[:, 1:].mT


def _grid(images: Tensor, cells: int) -> Tensor:
    return adaptive_avg_pool2d(images, cells).permute(0, 2, 3, 1).flatten(1)


def _flow_summary(pair: Tensor, weights: Tensor | None) -> Tensor:
    mean, t = pair.mean(1), (pair[:, 1] - pair[:, 0])[:, 1:-1, 1:-1]
    x, y = (mean[:, 1:-1, 2:] - mean[:, 1:-1, :-2]) / 2, (mean[:, 2:] - mean[:, :-2])[..., 1:-1] / 2
    products = pad(torch.stack([x * x, y * y, x * y, x * t, y * t], 1), (1, 1, 1, 1))
    sums = conv2d(products, torch.full((5, 1, 5, 5), 1 / 25), padding=2, groups=5)
    xx, yy, xy, xt, yt = sums.split(1, 1)
    xx, yy = xx + 1e-4, yy + 1e-4
    flow = torch.cat([xy * yt - yy * xt, xy * xt - xx * yt], 1) / (xx * yy - xy * xy)
    speeds = torch.cat([flow, -flow], 1).relu()
    if weights is None:
        overall = speeds.mean((2, 3))
    else:
        side = min(speeds.shape[-1], weights.shape[-1])
        maps, weights = (adaptive_avg_pool2d(each, side) for each in (speeds, weights))
        overall = (maps * weights).mean((2, 3)) / weights.mean((2, 3))
    return torch.cat([_grid(speeds, 4), overall], 1).sqrt()
