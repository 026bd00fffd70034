"""The rows of the benchmark. Each starts with its floor or its peer."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from experiments.commands import Cost, dtpn, python
from experiments.speed import calls, peers
from experiments.speed.calls import NAMES, fresh
from experiments.speed.inputs import FACTORS, KINDS, STEPS_A_SECOND, Inputs, Shape
from experiments.speed.timing import Row, commands, warm

NARROW, WIDE = Shape(400, 20), Shape(2304, 120)
SMALLEST = "320x240 MPEG-4"


def start(inputs: Inputs) -> Iterator[Row]:
    video, model, results = inputs.videos(SMALLEST)[0], inputs.video_model(), inputs.results(5)
    quick = {
        "`import numpy`": lambda _: python("-c", "import numpy"),
        "`--help`": lambda _: dtpn("--help"),
        "`inspect`, 50 rows": lambda _: dtpn("inspect", annotations=inputs.table(50)),
        "`evaluate`, 500 detections": lambda _: _scoring("evaluate", results),
    }
    with_tensorflow = {
        "`import tensorflow`": lambda _: python("-c", "import tensorflow"),
        "`detect`, 10 s of video": lambda _: dtpn("detect", video, model=model),
    }
    for runs in (quick, with_tensorflow):
        yield Row("Start", {name: commands(run, [None]) for name, run in runs.items()})


def labels(inputs: Inputs) -> Iterator[Row]:
    tables = [inputs.table(100_000 * factor) for factor in FACTORS]
    costs = {
        "`csv.reader`": warm(calls.reading_table, tables),
        "command": commands(lambda table: dtpn("inspect", annotations=table), tables),
        "Python": warm(calls.inspect, tables),
    }
    yield Row("`inspect`, 100,000 rows", costs)
    results = [inputs.results(500 * factor) for factor in FACTORS]
    costs = {
        "`json.load`": warm(calls.reading_results, results),
        "`evaluate`": commands(partial(_scoring, "evaluate"), results),
        "in Python": warm(calls.evaluate, results),
        "`report`": commands(lambda given: _scoring("report", given, output=fresh()), results),
        "that in Python": warm(calls.report, results),
    }
    yield Row("50,000 detections", costs)


def extract(inputs: Inputs) -> Iterator[Row]:
    def command(video: Path) -> Cost:
        return dtpn("extract", videos=video, features=fresh(), rate=STEPS_A_SECOND)

    for name, kind in KINDS.items():
        videos = inputs.videos(name)
        if name == SMALLEST:
            first = {"PyTorch": warm(peers.motion_features, videos)}
        else:
            first = {"decoding": warm(calls.decoding, videos)}
        ours = {"command": commands(command, videos), "Python": warm(calls.extract, videos)}
        yield Row(f"`extract`, {kind.seconds} s of {name}", first | ours)


def train(inputs: Inputs) -> Iterator[Row]:
    def command(folder: Path) -> Cost:
        return dtpn("train", annotations=folder / "labels.json", features=folder, model=fresh())

    folders = [inputs.features(NARROW, 20 * factor, 120) for factor in FACTORS]
    costs = {"command": commands(command, folders), "Python": warm(calls.train, folders)}
    yield Row(f"`train`, 40 minutes, {NARROW}", costs)


def detect(inputs: Inputs) -> Iterator[Row]:
    model, videos = inputs.video_model(), inputs.videos(SMALLEST)
    costs = {
        "Python": warm(partial(calls.detect, model), videos),
        "command": commands(lambda video: dtpn("detect", video, model=model), videos),
        "SavedModel": warm(partial(calls.from_frames, model, inputs.exported(model)), videos),
    }
    yield Row(f"`detect`, 10 s of {SMALLEST}", costs)
    for shape in (NARROW, WIDE):
        yield _detect_stored(inputs, shape)


def export(inputs: Inputs) -> Iterator[Row]:
    models = [inputs.video_model()]
    costs = {
        "command": commands(lambda model: dtpn("export", model=model, output=fresh()), models),
        "Python": warm(calls.export, models),
    }
    yield Row("`export`", costs)


def by_name(inputs: Inputs) -> Iterator[Row]:
    def again(video: Path) -> Cost:
        return dtpn("detect", video, labels=",".join(NAMES))

    def first(video: Path) -> Cost:
        fresh()
        return again(video)

    videos = inputs.videos(SMALLEST)
    costs = {
        "PyTorch": warm(peers.sliding_windows, videos),
        "Python": warm(calls.by_name, videos),
        "command": commands(first, videos),
        "asked again": commands(again, videos),
    }
    yield Row(f"`detect --labels`, 10 s of {SMALLEST}", costs)


def classify(inputs: Inputs) -> Iterator[Row]:
    def train(clips: Path) -> Cost:
        return dtpn("classify train", clips=clips, model=fresh())

    def predict(clips: Path) -> Cost:
        return dtpn("classify predict", clips, model=model, output=fresh(".csv"))

    def evaluate(clips: Path) -> Cost:
        fresh()
        return dtpn("classify evaluate", clips=clips, model=model)

    folders, model = inputs.clips(), inputs.classifier()
    costs = {
        "`predict` in Python": warm(partial(calls.predict, model), folders),
        "command": commands(predict, folders),
        "SavedModel": warm(partial(calls.classify, model, inputs.exported(model)), folders),
        "`train` in Python": warm(calls.train_classifier, folders),
        "its command": commands(train, folders),
        "`evaluate` in Python": warm(partial(calls.evaluate_classifier, model), folders),
        "that command": commands(evaluate, folders),
    }
    yield Row("`classify`, 4 clips of 2 s", costs)


def _detect_stored(inputs: Inputs, shape: Shape) -> Row:
    def command(folder: Path) -> Cost:
        given = {"features": folder, "annotations": folder / "labels.json"}
        return dtpn("detect", model=model, output=fresh(".json"), **given)

    model = inputs.feature_model(shape)
    folders = [inputs.features(shape, 1, 3600 * factor) for factor in FACTORS]
    costs = {
        "Python": warm(partial(calls.detect_stored, model), folders),
        "command": commands(command, folders),
        "SavedModel": warm(partial(calls.from_features, inputs.exported(model)), folders),
        "`np.load`": warm(calls.reading_features, folders),
    }
    return Row(f"`detect`, an hour of features, {shape}", costs)


def _scoring(command: str, folder: Path, **flags: object) -> Cost:
    given = {"annotations": folder / "labels.json", "detections": folder / "found.json"}
    return dtpn(command, **given, **flags)


WORKS = {
    work.__name__: work
    for work in (start, labels, extract, train, detect, export, by_name, classify)
}
