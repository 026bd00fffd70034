"""Which backbone a name or folder stands for, and where its weights lie."""

import dataclasses
import functools
import hashlib
import logging
from pathlib import Path

from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.files import PathLike, read_bytes, write_bytes
from dtpn_tf.storage.manifest import Format

BACKBONE_FORMAT = Format("dtpn-tf backbone", 1)
MANIFEST_NAME = "backbone.json"
WEIGHTS_NAME = "weights.safetensors"

# Each architecture's pretrained weights on the Hugging Face Hub.
PRETRAINED = {
    "mobilenet": "timm/mobilenetv3_large_100.ra_in1k",
    "resnet18": "timm/resnet18.a1_in1k",
    "resnet50": "timm/resnet50.a1_in1k",
    "dinov2": "facebook/dinov2-small",
    "res3d": "timm/resnet50.a1_in1k",
}

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Backbone:
    """An architecture with its weights and preprocessing.

    The weights file keeps PyTorch's names and axis order, so Hub files serve as they are.
    """

    architecture: str
    weights: Path
    origin: str
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    std: tuple[float, ...] = (0.229, 0.224, 0.225)

    @property
    def frame_size(self) -> int:
        return 256 if self.architecture == "res3d" else 224

    @property
    def steady_frames(self) -> int:
        """The frames of a snippet at a steady rate. An image encoder gets the step's two ends."""
        return 8 if self.architecture == "res3d" else 2

    @functools.cached_property
    def digest(self) -> str:
        """A hash of all that decides the features."""
        digest = hashlib.sha256(read_bytes(self.weights))
        digest.update(repr((self.architecture, self.mean, self.std)).encode())
        return digest.hexdigest()[:16]

    def save(self, folder: PathLike) -> None:
        write_bytes(Path(folder, WEIGHTS_NAME), read_bytes(self.weights))
        self.write_manifest(folder)

    def write_manifest(self, folder: PathLike) -> None:
        content = dataclasses.asdict(self)
        del content["weights"]
        BACKBONE_FORMAT.write(Path(folder, MANIFEST_NAME), content)


def find_backbone(name_or_folder: PathLike) -> Backbone:
    """Opens a backbone folder, or downloads a named backbone's weights on first use."""
    name = str(name_or_folder)
    if name == "res3d":
        log.info(
            "res3d starts from ImageNet ResNet-50 weights, inflated to 3D. "
            "They are not the Kinetics weights of the paper."
        )
        return Backbone(name, _download(PRETRAINED[name]), f"{PRETRAINED[name]}, inflated")
    if name in PRETRAINED:
        return Backbone(name, _download(PRETRAINED[name]), PRETRAINED[name])
    manifest = Path(name, MANIFEST_NAME)
    if not manifest.is_file():
        raise InputError(
            f"{name}: is neither a backbone's name ({some_of(PRETRAINED)}) "
            f"nor a folder with a {MANIFEST_NAME}."
        )
    content = BACKBONE_FORMAT.read(manifest)
    if content.get("architecture") not in PRETRAINED:
        raise InputError(f"{manifest}: names an unknown architecture.")
    return Backbone(
        content["architecture"],
        Path(name, WEIGHTS_NAME),
        content["origin"],
        tuple(content["mean"]),
        tuple(content["std"]),
    )


def _download(repository: str) -> Path:
    import huggingface_hub

    # A cached file is used as it is: no waiting on the network, and features stay valid.
    cached = huggingface_hub.try_to_load_from_cache(repository, "model.safetensors")
    if isinstance(cached, str):
        return Path(cached)
    log.info("Downloading %s.", repository)
    try:
        return Path(huggingface_hub.hf_hub_download(repository, "model.safetensors"))
    except Exception as error:  # The client's errors have no common base across its versions.
        raise InputError(
            f"The weights of {repository} could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Connect once, or give --backbone the 'backbone' folder "
            "of a trained model."
        ) from error
