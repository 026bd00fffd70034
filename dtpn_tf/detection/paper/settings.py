"""The published detector's settings. The defaults are the paper's."""

import dataclasses

from dtpn_tf.errors import check_choices, check_positive
from dtpn_tf.video.sampling import PAPER_SCALES, PyramidSampling

BRANCHES = ("conv", "pool")
CONTEXTS = ("local", "global")


@dataclasses.dataclass(frozen=True)
class PaperSettings:
    scales: tuple[int, ...] = PAPER_SCALES
    branches: tuple[str, ...] = BRANCHES
    contexts: tuple[str, ...] = CONTEXTS
    epochs: int = 20
    learning_rate: float = 1e-4
    batch_size: int = 4

    def __post_init__(self) -> None:
        object.__setattr__(self, "scales", self.sampling.scales)
        object.__setattr__(self, "branches", check_choices("branches", self.branches, BRANCHES))
        object.__setattr__(self, "contexts", check_choices("contexts", self.contexts, CONTEXTS, 0))
        check_positive(self, "epochs", "learning_rate", "batch_size")

    @property
    def sampling(self) -> PyramidSampling:
        return PyramidSampling(self.scales)
