import csv
import itertools
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dtpn_tf import Detection, read_labels
from dtpn_tf.annotations.formats.label_studio import tasks_json
from dtpn_tf.annotations.results import ResultFile, read_detections, write_detections
from dtpn_tf.storage.files import write_json

names = st.lists(st.sampled_from([*"aé=+-@'\"<>&;, \n", "-->"]), min_size=1, max_size=5)
names = names.map(lambda parts: "".join(parts).strip() + "x")
events = st.builds(
    lambda start, length, label: Detection(start / 25, (start + length) / 25, label, 0.5, True),
    *(st.integers(0, 10**6), st.integers(1, 1000), names),
)


def write(path, detections):
    return write_detections(path, ResultFile(detections))


def read(path):
    return read_detections(path).detections


@pytest.mark.parametrize("suffix", [".json", ".csv", ".vtt", ".eaf", "label studio"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.dictionaries(names, st.lists(events, max_size=4), min_size=1, max_size=3))
def test_what_is_written_is_read_back(tmp_path_factory, suffix, results):
    path = tmp_path_factory.mktemp("results") / "found.json"
    if suffix == "label studio":
        write_json(path, tasks_json(results, dict.fromkeys(results, ("v.mp4", 25))))
    else:
        path = write(path.with_suffix(suffix), results)

    def spans(found):
        return {k: sorted((round(r[0], 3), round(r[1], 3), r[2]) for r in found[k]) for k in found}

    assert spans(read(path)) == spans(results)
    labels = {name: video.segments for name, video in read_labels(path).videos.items()}
    assert spans(labels) == spans(results)


def test_only_json_holds_the_unconfident(tmp_path):
    results = {"v": [Detection(0, 1, "a", 0.75, True), Detection(2, 3, "a", 0.25)]}
    assert read(write(tmp_path / "o.json", results)) == results
    for name in ("o.csv", "o.vtt"):
        assert read(write(tmp_path / name, results)) == {"v": results["v"][:1]}


def test_names_stay_text(tmp_path):
    results = {"=cmd()": [Detection(0, 1, "@SUM(1)<b>\n\n00:00.000 --> 00:09.000", 1, True)]}
    with write(tmp_path / "o.csv", results).open(encoding="utf-8", newline="") as file:
        row = list(csv.reader(file))[1]
    assert (row[0], row[3][:5]) == ("'=cmd()", "'@SUM")
    subtitles = write(tmp_path / "o.vtt", results).read_text()
    assert (subtitles.count("-->"), subtitles.count("<")) == (1, 0)


def test_an_id_cannot_lead_out_of_the_folder(tmp_path):
    write(tmp_path / "deep" / "o.vtt", {"../../a": [], "/b": []})
    assert sorted(tmp_path.rglob("*.vtt")) == [tmp_path / "deep/o/a.vtt", tmp_path / "deep/o/b.vtt"]


def test_no_elan_tier_has_overlaps(tmp_path):
    rows = [Detection(start, start + 3, "a", 1, True) for start in range(6)]
    document = ElementTree.parse(write(tmp_path / "o.eaf", {"v": rows}))
    times = {s.get("TIME_SLOT_ID"): int(s.get("TIME_VALUE")) for s in document.iter("TIME_SLOT")}
    assert len(document.findall("TIER")) == 3
    for tier in document.iter("TIER"):
        marks = tier.iter("ALIGNABLE_ANNOTATION")
        edges = [times[mark.get(f"TIME_SLOT_REF{i}")] for mark in marks for i in (1, 2)]
        assert all(a <= b for a, b in itertools.pairwise(edges))


def test_labels_of_results_are_cleaned_as_those_of_annotations_are(tmp_path):
    row = {"segment": [0, 1], "label": " cafe\u0301 ", "score": 1}
    write_json(tmp_path / "found.json", {"results": {"a": [row]}})
    assert read(tmp_path / "found.json")["a"][0].label == "caf\u00e9"
