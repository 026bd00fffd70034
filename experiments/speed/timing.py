"""Timing one work on a small and a large input, and showing it beside a peer or a floor."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from experiments.commands import Cost, forget_peak_memory

HEADER = ["Work", "By", "Small", "Ten times", "Growth", "Peak GB", "Against the first"]
# Anything quicker is run three times, and the median counts.
LONG_SECONDS = 8

# From an input to the call that is timed. What it does before it returns is not timed.
Prepare = Callable[[Any], Callable[[], object]]


class Row(NamedTuple):
    """Each interface's costs, on one input or two. The others are held against the first."""

    work: str
    costs: dict[str, list[Cost]]


def commands(run: Callable[[Any], Cost], inputs: Sequence[Any]) -> list[Cost]:
    """A run that is not counted comes first, so that what is done only once has been done."""
    run(inputs[0])
    return [_median(lambda given=given: run(given)) for given in inputs]


def warm(prepare: Prepare, inputs: Sequence[Any]) -> list[Cost]:
    """Likewise for calls. They get a new process, so that the peak memory is their own."""
    forget_peak_memory()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_in_this_process, prepare, inputs).result()


def cells(row: Row) -> Iterator[list[str]]:
    first = next(iter(row.costs.values()))
    for number, (name, costs) in enumerate(row.costs.items()):
        small, *large = (cost.seconds for cost in costs)
        ratios = [own.seconds / other.seconds for own, other in zip(costs, first, strict=True)]
        yield [
            "" if number else row.work,
            name,
            _seconds(small),
            *([_seconds(large[0]), f"{large[0] / small:.1f}"] if large else ["", ""]),
            ", ".join(f"{cost.peak_gigabytes:.2f}" for cost in costs),
            ", ".join(f"{ratio:.2f}" for ratio in ratios) if number else "",
        ]


def _in_this_process(prepare: Prepare, inputs: Sequence[Any]) -> list[Cost]:
    def run(given: Any) -> Cost:
        call, start = prepare(given), time.perf_counter()
        call()
        return Cost.since(start, resource.getrusage(resource.RUSAGE_SELF))

    return commands(run, inputs)


def _median(run: Callable[[], Cost]) -> Cost:
    first = run()
    return first if first.seconds > LONG_SECONDS else sorted([first, run(), run()])[1]


def _seconds(value: float) -> str:
    return f"{value:.3g} s"
