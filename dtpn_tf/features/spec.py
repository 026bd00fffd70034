"""What decides a video's features, apart from the video."""

import dataclasses
from typing import Any

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.video.resizing import Crop, as_crop
from dtpn_tf.video.sampling import Sampling, sampling_from_json


@dataclasses.dataclass(frozen=True)
class FeatureSpec:
    """Records and models carry this, so features made another way are never taken for theirs."""

    backbone: str
    weights_digest: str
    sampling: Sampling
    crop: Crop | None = None

    @classmethod
    def of(cls, backbone: Backbone, sampling: Sampling, crop: Crop | None) -> "FeatureSpec":
        return cls(backbone.architecture, backbone.digest, sampling, crop)

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "FeatureSpec":
        sampling, crop = sampling_from_json(content["sampling"]), as_crop(content.get("crop"))
        return cls(content["backbone"], content["weights_digest"], sampling, crop)

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def __str__(self) -> str:
        crop = f", crop {self.crop}" if self.crop else ""
        return f"{self.backbone} (weights {self.weights_digest[:8]}), {self.sampling}{crop}"

    def covers(self, other: "FeatureSpec") -> bool:
        """Whether features made this way hold all that `other` would give."""
        same_otherwise = dataclasses.replace(self, sampling=other.sampling) == other
        return same_otherwise and self.sampling.covers(other.sampling)
