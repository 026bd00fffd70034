"""A classifier's settings. Each is also a flag of `dtpn classify train`."""

import dataclasses
from typing import Any

from dtpn_tf.errors import InputError, check_choices, check_positive, check_settings

# The fine-tuned networks that each method needs.
STREAMS = {
    "probe": (),
    "spatial": ("spatial",),
    "temporal": ("temporal",),
    "conv3d": ("conv3d",),
    "late_fusion": ("spatial", "temporal"),
    "early_fusion": ("spatial", "temporal"),
    "cooccurrence": ("spatial", "temporal"),
}
SIZES = (64, 96, 112, 128, 160, 224, 256)
FLOW_FRAMES = 5


@dataclasses.dataclass(frozen=True)
class ClassifierSettings:
    """Those left as None are chosen from the data.

    Attributes:
        rate: windows a second of a clip.
        windows: the most that are taken from a clip; 0 for all. A single one is drawn at random.
        size: the side of a fine-tuned network's frames.
        tune: whether the `last` stage learns, or `all` of the network.
        pooling: how co-occurrences are pooled over the locations.
        locate: the COCO class to crop to.
        locator_frames: the most frames of a clip that the locator looks at.
        frame_gap: the seconds between the training clips' frames.
    """

    method: str = "probe"
    rate: float = 5.0
    windows: int = 12
    size: int = 112
    tune: str = "last"
    steps: int | None = None
    batch_size: int = 32
    learning_rate: float = 2e-3
    subtract_mean_flow: bool = True
    pooling: str = "sum"
    locate: str | None = None
    locator_size: int = 512
    locator_frames: int = 8
    frame_gap: float | None = None

    def __post_init__(self) -> None:
        check_choices("method", [self.method], list(STREAMS))
        check_choices("tune", [self.tune], ("last", "all"))
        check_choices("pooling", [self.pooling], ("max", "sum"))
        check_choices("size", [self.size], SIZES)
        check_positive(self, "rate", "steps", "batch_size", "learning_rate", "locator_frames")
        if self.windows < 0 or self.rate > 1000:
            raise InputError("--windows must not be negative, and --rate must be at most 1000.")
        if self.locator_size not in range(128, 1345, 32):
            raise InputError("--locator_size must be a multiple of 32, from 128 to 1344.")

    @classmethod
    def of(cls, given: dict[str, Any]) -> "ClassifierSettings":
        check_settings(given, cls, "a classifier")
        return cls(**given)

    @property
    def streams(self) -> tuple[str, ...]:
        return STREAMS[self.method]

    @property
    def votes(self) -> bool:
        """A single stream's windows vote. All other methods end in a linear classifier."""
        return len(self.streams) == 1
