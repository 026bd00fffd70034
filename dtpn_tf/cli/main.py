"""The dtpn program.

A command is a module with a docstring (its help), `define(flags)` and `run(flags, paths)`. It
imports its job inside `run`, so that help and mistyped flags never wait for TensorFlow.
"""

import collections
import difflib
import importlib
import io
import logging
import sys
import textwrap
from collections.abc import Iterable, Sequence
from types import ModuleType

from absl import flags as absl_flags

from dtpn_tf.cli.text import printable
from dtpn_tf.errors import InputError
from dtpn_tf.storage.remote import as_urls

COMMANDS = {
    "demo": "try everything on drawn videos",
    "inspect": "show what is understood of labels and videos",
    "extract": "turn videos into feature records",
    "train": "train a detector",
    "detect": "find events in videos",
    "evaluate": "score detections against labels",
    "report": "write a page to watch detections on, and summaries",
    "export": "write a model as a TensorFlow SavedModel",
    "classify train": "train a classifier of clips",
    "classify predict": "name clips",
    "classify evaluate": "score a classifier on labelled clips",
}
HELP_FLAGS = {"-h", "--help"}


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 when done, and 1 after bad input or when some videos failed."""
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name == "help":
        return main([*rest, "--help"])
    if name == "--version":
        from importlib.metadata import version

        print(f"dtpn-tf {version('dtpn-tf')}")
        return 0
    if name == "classify":
        action, *rest = rest or ["--help"]
        name = action if action in HELP_FLAGS else f"classify {action}"
    if name in HELP_FLAGS:
        print(_overview())
        return 0
    _set_up_messages()
    try:
        if name not in COMMANDS:
            raise InputError(f"There is no command '{name}'.{_suggest(name, COMMANDS)}")
        return _run(importlib.import_module("dtpn_tf.cli." + name.replace(" ", "_")), name, rest)
    except InputError as error:
        print(
            "dtpn: " + "\n".join(map(printable, as_urls(str(error)).split("\n"))), file=sys.stderr
        )
        return 1


def _run(command: ModuleType, name: str, arguments: list[str]) -> int:
    flags = absl_flags.FlagValues()
    flags.set_gnu_getopt()
    command.define(flags)
    if HELP_FLAGS & set(arguments):
        print(_help(command, flags))
        return 0
    _refuse_repeats(flags, arguments)
    try:
        paths = _parse(flags, [name, *arguments])
    except absl_flags.UnrecognizedFlagError as error:
        hint = _suggest(f"--{error.flagname}", [f"--{flag}" for flag in flags])
        raise InputError(f"'{name}' has no flag --{error.flagname}.{hint}") from error
    except absl_flags.Error as error:
        raise InputError(str(error).removeprefix("ERROR:: ").removeprefix("flag ")) from error
    if missing := [f"--{flag}" for flag in command.REQUIRED if not flags[flag].value]:
        raise InputError(f"'{name}' needs {' and '.join(missing)}. See dtpn {name} --help.")
    if paths and not getattr(command, "TAKES_PATHS", False):
        raise InputError(f"'{name}' takes only flags, not '{paths[0]}'.")
    return command.run(flags, paths)


def _refuse_repeats(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    """absl would keep the last value, and silently drop a folder of videos."""
    typed = collections.Counter(
        word[2:].partition("=")[0] for word in arguments if word[:2] == "--"
    )
    for name, count in typed.items():
        if count > 1 and name in flags and not isinstance(flags[name], absl_flags.MultiFlag):
            raise InputError(f"--{name} is given {count} times, and takes only one value.")


def _parse(flags: absl_flags.FlagValues, line: list[str]) -> list[str]:
    """Returns the paths. With --runner, the flags that are not ours go to Beam."""
    line = [line[0], *flags.read_flags_from_files(line[1:])]
    if "runner" not in flags or "--runner" not in (word.partition("=")[0] for word in line):
        return flags(line)[1:]
    rest = flags(line, known_only=True)[1:]
    others = [word for word in rest if word.startswith("--") and word != "--"]
    flags["beam_options"].parse(others)
    return [word for word in rest if not word.startswith("--")]


class _AsTheUserNamedThem(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return as_urls(super().format(record))


def _set_up_messages() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    from dtpn_tf.progress import ProgressAwareHandler

    log = logging.getLogger("dtpn_tf")
    log.handlers, log.propagate = [ProgressAwareHandler()], False
    log.setLevel(logging.INFO)
    log.handlers[0].setFormatter(_AsTheUserNamedThem())
    for library in ("tensorflow", "absl", "huggingface_hub"):
        logging.getLogger(library).addFilter(lambda record: record.levelno >= logging.ERROR)


def _suggest(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else " See --help."


def _overview() -> str:
    lines = [f"  {name:19}{summary}" for name, summary in COMMANDS.items()]
    head = "Find what happens when in untrimmed video.\n\nusage: dtpn COMMAND [--help] [flags]\n"
    return "\n".join([head, *lines])


def _help(command: ModuleType, flags: absl_flags.FlagValues) -> str:
    lines = [f"{command.__doc__}\nflags (or --flagfile FILE, with one a line):"]
    for name in flags:
        flag = flags[name]
        default = f" (default: {flag.default})" if type(flag.default) in (str, int) else ""
        head = f"  --{name:17} "
        lines.append(
            textwrap.fill(flag.help + default, 100, initial_indent=head, subsequent_indent=" " * 22)
        )
    return "\n".join(lines)
