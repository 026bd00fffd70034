"""The default detector's settings. Those left as None are chosen from the training labels."""

import dataclasses

from dtpn_tf.errors import InputError, check_positive

MOST_LEVELS = 12


@dataclasses.dataclass(frozen=True)
class DenseSettings:
    """Each is also a flag of `dtpn train`.

    Attributes:
        rate: steps a second at which videos are sampled.
        rows_per_cell: rows of features that one cell of the finest level averages.
        levels: of the hierarchy. Each has cells twice as long as the one below.
        crop_length: finest cells in a training example.
    """

    rate: float | None = None
    rows_per_cell: int | None = None
    levels: int | None = None
    crop_length: int | None = None
    batch_size: int | None = None
    steps: int | None = None
    width: int = 96
    learning_rate: float = 0.012

    def __post_init__(self) -> None:
        check_positive(self, *(field.name for field in dataclasses.fields(self)))
        if self.levels and self.levels > MOST_LEVELS:
            raise InputError(f"--levels must be at most {MOST_LEVELS}, not {self.levels}.")


@dataclasses.dataclass(frozen=True)
class Layout:
    """The settings that shape the network, once all are chosen."""

    rows_per_cell: int
    levels: int
    width: int

    @classmethod
    def of(cls, settings: DenseSettings) -> "Layout":
        assert settings.rows_per_cell and settings.levels
        return cls(settings.rows_per_cell, settings.levels, settings.width)

    @property
    def top_cell(self) -> int:
        """The length of the top level's cells, in finest cells."""
        return 2 ** (self.levels - 1)
