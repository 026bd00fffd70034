"""What decides a video's features, apart from the video."""

import dataclasses
from typing import Any

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.video.sampling import Sampling, sampling_from_json


@dataclasses.dataclass(frozen=True)
class FeatureSpec:
    """Records and models carry this, so features made another way are never taken for theirs."""

    backbone: str
    weights_digest: str
    sampling: Sampling

    @classmethod
    def of(cls, backbone: Backbone, sampling: Sampling) -> "FeatureSpec":
        return cls(backbone.architecture, backbone.digest, sampling)

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "FeatureSpec":
        return cls(**{**content, "sampling": sampling_from_json(content["sampling"])})

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def __str__(self) -> str:
        return f"{self.backbone} (weights {self.weights_digest[:8]}), {self.sampling}"

    def covers(self, other: "FeatureSpec") -> bool:
        """Whether features made this way hold all that `other` would give."""
        same_otherwise = dataclasses.replace(self, sampling=other.sampling) == other
        return same_otherwise and self.sampling.covers(other.sampling)
