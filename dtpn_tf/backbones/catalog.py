"""Which backbone a name or folder stands for, and where its weights lie."""

import dataclasses
import functools
import logging
from pathlib import Path

from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.files import PathLike, copy_file, hash_file
from dtpn_tf.storage.manifest import Format
from dtpn_tf.storage.remote import fetched
from dtpn_tf.video.sampling import SteadySampling

BACKBONE_FORMAT = Format("dtpn-tf backbone", 1)
MANIFEST_NAME = "backbone.json"
WEIGHTS_NAME = "weights.safetensors"
HUB_WEIGHTS_NAME = "model.safetensors"
TOKENIZER_NAME = "tokenizer.json"
FOLDER_IN_MODEL = "backbone"

# Each architecture's pretrained weights on the Hugging Face Hub.
PRETRAINED = {
    "mobilenet": "timm/mobilenetv3_large_100.ra_in1k",
    "resnet18": "timm/resnet18.a1_in1k",
    "resnet50": "timm/resnet50.a1_in1k",
    "dinov2": "facebook/dinov2-small",
    "res3d": "timm/resnet50.a1_in1k",
    "xclip": "microsoft/xclip-base-patch32",
}
XCLIP_ADVICE = (
    f"put {HUB_WEIGHTS_NAME} and {TOKENIZER_NAME} from https://huggingface.co/"
    f"{PRETRAINED['xclip']} in a folder, and give that as --backbone"
)
OFFLINE_ADVICE = "give --backbone the 'backbone' folder of a trained model"

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Backbone:
    """An architecture with its weights and preprocessing.

    The weights file keeps PyTorch's names and axis order, so Hub files serve as they are.

    Attributes:
        size: the frames' side, if fine-tuning changed it.
        frames, frame_gap: the window that it was fine-tuned on, and the seconds between its frames.
    """

    architecture: str
    weights: Path
    origin: str
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    std: tuple[float, ...] = (0.229, 0.224, 0.225)
    size: int | None = None
    frames: int | None = None
    frame_gap: float | None = None

    @property
    def frame_size(self) -> int:
        return self.size or (256 if self.architecture == "res3d" else 224)

    @property
    def sees_time(self) -> bool:
        return self.architecture in ("res3d", "xclip") or bool(self.frames)

    def steady_sampling(self, rate: float) -> SteadySampling:
        """An image encoder gets the two ends of each step."""
        if self.frames:
            return SteadySampling(rate, self.frames, self.frame_gap)
        if self.architecture == "xclip":
            return SteadySampling(rate, 8, 1 / rate, tiled=True)
        return SteadySampling(rate, 8 if self.sees_time else 2)

    @functools.cached_property
    def digest(self) -> str:
        """A hash of all that decides the features."""
        digest = hash_file(self.weights)
        tuning = filter(None, (self.size, self.frames))
        digest.update(repr((self.architecture, self.mean, self.std, *tuning)).encode())
        return digest.hexdigest()[:16]

    def save(self, folder: PathLike) -> None:
        copy_file(self.weights, Path(folder, WEIGHTS_NAME))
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
        return Backbone(name, download(PRETRAINED[name]), f"{PRETRAINED[name]}, inflated")
    if name in PRETRAINED:
        advice = XCLIP_ADVICE if name == "xclip" else OFFLINE_ADVICE
        return Backbone(name, download(PRETRAINED[name], advice=advice), PRETRAINED[name])
    name = str(fetched(name))
    if all(Path(name, file).is_file() for file in (HUB_WEIGHTS_NAME, TOKENIZER_NAME)):
        return Backbone("xclip", Path(name, HUB_WEIGHTS_NAME), PRETRAINED["xclip"])
    # A trained model keeps its backbone in a folder of this name.
    manifests = Path(name, MANIFEST_NAME), Path(name, FOLDER_IN_MODEL, MANIFEST_NAME)
    manifest = next(filter(Path.is_file, manifests), None)
    if manifest is None:
        raise InputError(
            f"{name}: is neither a backbone's name ({some_of(PRETRAINED, 9)}), nor a folder with a "
            f"{MANIFEST_NAME}, nor a model that learned from frames, nor a folder with X-CLIP's "
            f"{HUB_WEIGHTS_NAME} and {TOKENIZER_NAME}."
        )
    return read_backbone(manifest.parent)


def read_backbone(folder: Path) -> Backbone:
    manifest = folder / MANIFEST_NAME
    with BACKBONE_FORMAT.reading(manifest) as content:
        if content["architecture"] not in PRETRAINED:
            raise InputError(f"{manifest}: names an unknown architecture.")
        content.update({name: tuple(content[name]) for name in ("mean", "std")})
        return Backbone(weights=folder / WEIGHTS_NAME, **content)


def download(repository: str, file: str = HUB_WEIGHTS_NAME, advice: str = OFFLINE_ADVICE) -> Path:
    import huggingface_hub

    # A cached file is used as it is: no waiting on the network, and features stay valid.
    cached = huggingface_hub.try_to_load_from_cache(repository, file)
    if isinstance(cached, str):
        return Path(cached)
    log.info("Downloading %s of %s.", file, repository)
    try:
        return Path(huggingface_hub.hf_hub_download(repository, file))
    except Exception as error:  # The client's errors have no common base across its versions.
        raise InputError(
            f"{file} of {repository} could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Connect once, or {advice}."
        ) from error
