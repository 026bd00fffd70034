"""One piece of work for each video, as a Beam pipeline."""

import argparse
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners import create_runner

from dtpn_tf.batch import skipping_failures
from dtpn_tf.errors import InputError
from dtpn_tf.jobs.spreading import Work, portable
from dtpn_tf.storage.files import read_json, remove, write_json
from dtpn_tf.storage.remote import as_urls, fetched, local_path

# Beam makes a DoFn for each thread. These are of the process, by the run's folder.
_started: dict[str, Work] = {}
_starting = threading.Lock()


def pipeline_options(runner: str, arguments: Sequence[str]) -> PipelineOptions:
    """Beam would drop a mistyped option with a warning, and run the job without it."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    group: Any
    for group in {str(group): group for group in PipelineOptions.__subclasses__()}.values():
        group._add_argparse_args(parser)
    try:
        create_runner(runner)
        _, unknown = parser.parse_known_args(list(arguments))
    except (argparse.ArgumentError, ValueError, ImportError) as error:
        raise InputError(f"Beam: {error}") from error
    if unknown:
        raise InputError(f"Neither dtpn nor Beam has the flag {unknown[0].partition('=')[0]}.")
    return PipelineOptions([f"--runner={runner}", *arguments])


def run_pipeline(
    start: Callable[[], Work], videos: Mapping[str, str], beside: Path, options: PipelineOptions
) -> tuple[dict[str, Any], dict[str, str]]:
    """Workers leave each video's outcome in a folder `beside` the job's output."""
    folder = beside.with_name(f".outcomes-{uuid.uuid4().hex}")
    try:
        with beam.Pipeline(options=options) as pipeline:
            (
                pipeline
                | beam.Create([(number, *video) for number, video in enumerate(videos.items())])
                | beam.ParDo(_EachVideo(start, portable(folder)))
            )
        fetched(folder)
        outcomes = {name: read_json(folder / f"{n}.json") for n, name in enumerate(videos)}
    finally:
        _started.pop(portable(folder), None)
        remove(folder)
    results = {name: own["result"] for name, own in outcomes.items() if not own["failure"]}
    return results, {name: own["failure"] for name, own in outcomes.items() if own["failure"]}


class _EachVideo(beam.DoFn):
    def __init__(self, start: Callable[[], Work], folder: str) -> None:
        self.start, self.folder = start, folder

    def setup(self) -> None:
        with _starting:
            if self.folder not in _started:
                _started[self.folder] = self.start()

    def process(self, video: tuple[int, str, str]) -> None:
        """A retry writes the same files again."""
        number, name, source = video
        work, failures = _started[self.folder], dict[str, str]()
        results = skipping_failures(
            {name: source}, lambda _: work(name, local_path(source)), failures
        )
        outcome = {"result": results.get(name), "failure": as_urls(failures.get(name, ""))}
        write_json(f"{self.folder}/{number}.json", outcome, indent=None)
