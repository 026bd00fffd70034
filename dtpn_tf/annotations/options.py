"""How to read a label file. Each option is also a flag."""

import dataclasses
from collections.abc import Mapping, Sequence

from dtpn_tf.errors import InputError, check_choices, check_positive, some_of
from dtpn_tf.storage.files import PathLike

COLUMN_ROLES = ("video", "start", "end", "length", "label", "subset")


@dataclasses.dataclass(frozen=True)
class LabelOptions:
    columns: Mapping[str, str] = dataclasses.field(default_factory=dict)
    where: Mapping[str, Sequence[str]] = dataclasses.field(default_factory=dict)
    classes: Sequence[str] = ()
    tier: Sequence[str] = ()
    sheet: str | None = None
    group: str | None = None
    decimal: str | None = None
    label_fps: float | None = None
    point_seconds: float | None = None
    labelled: PathLike | None = None
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        check_choices("columns", self.columns, COLUMN_ROLES, least=0)
        check_choices("decimal", [self.decimal or "point"], ("point", "comma"))
        check_positive(self, "label_fps", "point_seconds")

    def choose_tiers(self, offered: Sequence[str], path: PathLike) -> Sequence[str]:
        if not self.tier and len(offered) <= 1:
            return offered
        if not self.tier or not set(self.tier) <= set(offered):
            raise InputError(f"{path}: choose with --tier among {some_of(offered, 30)}.")
        return self.tier
