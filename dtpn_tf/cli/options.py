"""Flags that several commands have."""

from collections.abc import Callable
from typing import Any

from absl import flags as absl_flags

Flags = absl_flags.FlagValues


def text(flags: Flags, name: str, about: str, default: str | None = None) -> None:
    absl_flags.DEFINE_string(name, default, about, flag_values=flags)


def integer(flags: Flags, name: str, about: str, default: int | None = None) -> None:
    _converted(flags, name, about, whole_number, default)


def number(flags: Flags, name: str, about: str) -> None:
    _converted(flags, name, about, decimal_number)


def switch(flags: Flags, name: str, about: str) -> None:
    absl_flags.DEFINE_boolean(name, False, about, flag_values=flags)


def several(flags: Flags, name: str, about: str, convert: Callable[[str], Any] = str) -> None:
    """A comma-separated list, or `none` for an empty one."""

    def each(typed: str) -> tuple:
        return () if typed == "none" else tuple(map(convert, absl_flags.ListParser().parse(typed)))

    _converted(flags, name, about, each)


def repeated(flags: Flags, name: str, about: str) -> None:
    absl_flags.DEFINE_multi_string(name, None, about, flag_values=flags)
    flags[name].help = f"{about} May be repeated."


def whole_number(typed: str | int) -> int:
    if not str(typed).strip().isdecimal():
        raise ValueError(f"'{typed}' is not a whole number of 0 or more.")
    return int(typed)


def decimal_number(typed: str) -> float:
    try:
        return float(typed)
    except ValueError:
        raise ValueError(f"'{typed}' is not a number such as 0.5.") from None


def given(flags: Flags) -> dict[str, Any]:
    """The flags that have a value. Their names are those of the jobs' arguments."""
    return {name: value for name, value in flags.flag_values_dict().items() if value is not None}


def define_extraction(flags: Flags) -> None:
    text(flags, "preset", "'paper' for DTPN as published.")
    text(flags, "backbone", "mobilenet, resnet18, resnet50, dinov2, res3d, xclip or a folder.")
    several(
        flags, "crop", "x,y,width,height: look only at these pixels of each frame.", whole_number
    )
    number(flags, "rate", "Steps a second. (default: from the labels, or else about 5)")
    several(flags, "scales", "Paper: some of 16,32,64,128,256 segments a video.", whole_number)


def define_spreading(flags: Flags) -> None:
    text(flags, "shard", "3/16: take only the fourth of sixteen parts of the videos.")
    text(flags, "runner", "A Beam runner, such as FnApiRunner. Its options follow as --name=value.")
    repeated(flags, "beam_options", "One of those, where dtpn has a flag of its name.")


def define_feature_timing(flags: Flags) -> None:
    number(flags, "feature_stride", ".npy: frames between rows. (default: rows span the video)")
    number(flags, "feature_window", ".npy: frames that each row was made from. (default: stride)")
    number(flags, "feature_fps", ".npy: the frame rate. (default: from each video's duration)")


def define_scoring(flags: Flags) -> None:
    text(flags, "detections", "The file that detect wrote.")
    text(flags, "subset", "The subset to score, or all. (default: validation, less trained videos)")
    text(flags, "protocol", "activitynet (tIoU 0.5 to 0.95) or thumos (0.3 to 0.7).", "activitynet")
    several(flags, "tiou", "Overlap thresholds, in place of the protocol's.", decimal_number)
    several(flags, "exclude", "Video ids not to score, or a .txt or .json file that lists them.")
    number(flags, "threshold", "The score from which detections are events. (default: as marked)")
    switch(flags, "intervals", "Add 95% bootstrap intervals over the videos.")


def define_clips(flags: Flags, subset: str) -> None:
    text(flags, "clips", "A folder with a folder for each class, or a list of 'path label' lines.")
    text(flags, "videos", "The folder of the videos in --annotations, or of those in a list.")
    text(flags, "subset", f"The subset to take, where there are subsets. (default: {subset})")
    define_boxes(flags)


def define_boxes(flags: Flags) -> None:
    text(flags, "boxes", "A table of video, x, y, width, height and perhaps time, to crop to.")


def _converted(
    flags: Flags, name: str, about: str, convert: Callable[[Any], Any], default: Any = None
) -> None:
    class Parser(absl_flags.ArgumentParser):
        def parse(self, argument: Any) -> Any:
            return convert(argument)

    absl_flags.DEFINE(Parser(), name, default, about, flags, absl_flags.ArgumentSerializer())
