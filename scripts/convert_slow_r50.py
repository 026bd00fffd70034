"""Convert pytorchvideo's Kinetics checkpoint, SLOW_8x8_R50.pyth, into a backbone folder.

usage: python scripts/convert_slow_r50.py SLOW_8x8_R50.pyth res3d_kinetics/

Then give the folder to --backbone. Only this conversion needs PyTorch.
"""

import re
import sys
from pathlib import Path

import torch

from dtpn_tf.backbones.catalog import WEIGHTS_NAME, Backbone
from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import write_arrays
from dtpn_tf.video.sampling import PyramidSampling

# pytorchvideo's own preprocessing for this model.
MEAN, STD = (0.45, 0.45, 0.45), (0.225, 0.225, 0.225)

RENAMES = {
    r"^blocks\.0\.conv": "conv1",
    r"^blocks\.0\.norm": "bn1",
    r"^blocks\.(\d)\.res_blocks": r"layer\1",
    r"branch1_conv": "downsample.0",
    r"branch1_norm": "downsample.1",
    **{rf"branch2\.conv_{letter}": f"conv{i}" for i, letter in enumerate("abc", start=1)},
    **{rf"branch2\.norm_{letter}": f"bn{i}" for i, letter in enumerate("abc", start=1)},
}


def convert(checkpoint: Path, folder: Path) -> None:
    content = torch.load(checkpoint, map_location="cpu", weights_only=True)
    arrays = {}
    for key, tensor in content.get("model_state", content).items():
        for pattern, replacement in RENAMES.items():
            key = re.sub(pattern, replacement, key)
        arrays[key] = tensor.float().numpy()

    backbone = Backbone("res3d", folder / WEIGHTS_NAME, checkpoint.name, MEAN, STD)
    write_arrays(backbone.weights, arrays)
    build_networks(backbone, PyramidSampling())  # Refuses a checkpoint of another architecture.
    backbone.write_manifest(folder)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except (InputError, OSError) as error:
        sys.exit(str(error))
    print(f"The backbone is in {sys.argv[2]}")
