"""The backbones in PyTorch, from their own libraries: the reference for values and for speed."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from dtpn_tf.backbones.catalog import PRETRAINED, Backbone, find_backbone

# From uint8 (frames, size, size, 3) to (channels,).
SnippetNetwork = Callable[[np.ndarray], np.ndarray]


def reference_pair(name: str, scratch: Path) -> tuple[Backbone, SnippetNetwork]:
    """Returns our backbone and PyTorch's, with the same weights."""
    backbone, network = _random_slow_r50(scratch) if name == "res3d" else _image_encoder(name)

    @torch.inference_mode()
    def run(snippet: np.ndarray) -> np.ndarray:
        return network(normalised(snippet, backbone)).numpy()

    return backbone, run


def xclip_reference(texts: list[str]) -> tuple[torch.nn.Module, dict[str, torch.Tensor]]:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(PRETRAINED["xclip"])
    model = transformers.XCLIPModel.from_pretrained(PRETRAINED["xclip"]).eval()
    return model, tokenizer(texts, padding=True, return_tensors="pt")


def normalised(frames: np.ndarray, backbone: Backbone) -> torch.Tensor:
    """From uint8 (frames, size, size, 3) to (frames, 3, size, size)."""
    centred = torch.from_numpy(frames) / 255 - torch.tensor(backbone.mean)
    return (centred / torch.tensor(backbone.std)).permute(0, 3, 1, 2)


def relative_error(ours: np.ndarray, reference: np.ndarray) -> float:
    """The largest difference, as a share of the largest value."""
    return float(np.abs(ours - reference).max() / np.abs(reference).max())


def _image_encoder(name: str) -> tuple[Backbone, Callable]:
    if name == "dinov2":
        import transformers

        model = transformers.AutoModel.from_pretrained(PRETRAINED[name]).eval()
        return find_backbone(name), lambda images: model(images).pooler_output.mean(0)
    import timm

    model = timm.create_model(f"hf-hub:{PRETRAINED[name]}", pretrained=True).eval()
    return find_backbone(name), lambda images: model.forward_features(images).mean((0, 2, 3))


def _random_slow_r50(scratch: Path) -> tuple[Backbone, Callable]:
    """Random weights and statistics, saved as the Kinetics file is, and put through the script."""
    from pytorchvideo.models.hub import slow_r50

    torch.manual_seed(0)
    model = slow_r50().eval()
    for norm in model.modules():
        if isinstance(norm, torch.nn.BatchNorm3d):
            # The default start zeroes each block's last scale, which would hide its kernels.
            norm.weight.data.uniform_(0.4, 1.0)
            norm.bias.data.normal_(0, 0.1)
            norm.running_mean.normal_(0, 0.1)
            norm.running_var.uniform_(0.5, 1.5)
    checkpoint, folder = scratch / "slow_r50.pyth", scratch / "slow_r50"
    torch.save({"model_state": model.state_dict()}, checkpoint)
    script = Path(__file__).parents[1] / "scripts" / "convert_slow_r50.py"
    subprocess.run([sys.executable, script, checkpoint, folder], check=True, capture_output=True)
    trunk = torch.nn.Sequential(*model.blocks[:-1])
    return find_backbone(folder), lambda x: trunk(x.transpose(0, 1)[None]).mean((0, 2, 3, 4))
