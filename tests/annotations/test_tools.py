"""The exports of data sets and labelling tools."""

import json

import pytest

from dtpn_tf import InputError, read_labels
from tests.helpers import numbered_frames, write_video


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        labels = read_labels(tmp_path / name, **options)
        return {name: list(video.segments) for name, video in labels.videos.items()}

    return read


def database(*rows):
    return {"database": {"clip": {"annotations": [{"segment": row, "label": "a"} for row in rows]}}}


def test_activitynet_times_may_be_strings(read):
    assert read("l.json", database(["1.5", 2])) == {"clip": [(1.5, 2, "a")]}


@pytest.mark.parametrize("span", [[2, 1], [0, float("nan")], ["soon", 1], [1], None, "12"])
def test_activitynet_bad_spans_are_named(read, span):
    with pytest.raises(InputError, match=r"(?s)l\.json.*'clip', annotation 2"):
        read("l.json", database([0, 1], span))


def test_a_video_listed_twice_in_json_is_refused(read):
    with pytest.raises(InputError, match="'clip' twice"):
        read("l.json", '{"database": {"clip": {"annotations": []}, "clip": {"annotations": []}}}')


def test_thumos(tmp_path):
    (tmp_path / "Golf_Swing_val.txt").write_text("video_1  1.5 3.0\n\n")
    (tmp_path / "Ambiguous_val.txt").write_text("video_1  5 6\n")
    (tmp_path / "Diving_test.txt").write_text("video_2 2 4\n")
    labels = read_labels(tmp_path)
    assert labels.subset("validation").videos["video_1"].segments == ((1.5, 3, "Golf_Swing"),)
    assert list(labels.subset("test").videos) == ["video_2"]


AGGREGATED = """Observation id\tMedia file\tTotal length\t\
Subject\tBehavior\tBehavior type\tStart (s)\tStop (s)
one\ta.mp4\t8.0\tm1\twalk\tSTATE\t0.5\t1.0
one\ta.mp4\t8.0\tm1\trest\tSTATE\t2.5\t3.5
one\tb.mp4\t8.0\tm2\twalk\tSTATE\t4.0\t6.5
one\tb.mp4\t8.0\tm2\twalk\tPOINT\t7.0\t7.0
"""


def test_boris_times_restart_in_each_video(read, tmp_path):
    with pytest.raises(InputError, match="--videos"):
        read("l.tsv", AGGREGATED)
    write_video(tmp_path / "a.mp4", numbered_frames(30))
    write_video(tmp_path / "b.mp4", numbered_frames(50))
    assert read("l.tsv", AGGREGATED, videos=tmp_path, point_seconds=1) == {
        "a": [(0.5, 1, "walk"), (2.5, 3, "rest")],
        "b": [(0, 0.5, "rest"), (1, 3.5, "walk"), (3.5, 4.5, "walk")],
    }
    with pytest.raises(InputError, match="one without events"):
        read("l.tsv", AGGREGATED.replace("8.0", "20.0"), videos=tmp_path)


def test_boris_observations_of_one_video_are_not_merged(read):
    text = AGGREGATED.replace("one\tb.mp4", "two\ta.mp4")
    with pytest.raises(InputError, match="--where"):
        read("l.tsv", text)
    assert read("l.tsv", text, where={"Observation id": ["two"]}) == {"a": [(4, 6.5, "walk")]}


def test_boris_tabular_pairs_rows_by_subject(read):
    text = (
        "Observation id,one\nPlayer #1,a.mp4\nTime offset (s),10.0\n\n"
        "Time,Media file path,Subject,Behavior,Status\n"
        "11,a.mp4,m1,walk,START\n12,a.mp4,m2,walk,START\n13,a.mp4,m2,walk,STOP\n14,a.mp4,m1,walk,STOP\n"
    )
    assert read("l.csv", text) == {"a": [(1, 4, "walk"), (2, 3, "walk")]}
    with pytest.raises(InputError, match="row 10: is a START with no STOP"):
        read("l.csv", text + "15,a.mp4,m1,walk,START\n")


ELAN = """<ANNOTATION_DOCUMENT><HEADER>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///x/sound.wav" MIME_TYPE="audio/x-wav"/>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///x/my%20film.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="500"/>
</HEADER><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="2500"/>
</TIME_ORDER><TIER TIER_ID="hands"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>wave</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="sense"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a2" ANNOTATION_REF="a1">
<ANNOTATION_VALUE>hello</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


def test_elan(read):
    with pytest.raises(InputError, match="--tier among hands, sense"):
        read("l.eaf", ELAN)
    assert read("l.eaf", ELAN, tier=["hands"]) == {"my film": [(1.5, 3, "wave")]}
    assert read("l.eaf", ELAN, tier=["sense"]) == {"my film": [(1.5, 3, "hello")]}


def test_via(read):
    project = {
        "attribute": {"1": {"aname": "act", "anchor_id": "FILE1_Z2_XY0", "options": {"0": "run"}}},
        "file": {"7": {"fname": "scan 2.mp4"}, "8": {"fname": "unseen.mp4"}},
        "view": {"1": {"fid_list": [7]}, "2": {"fid_list": [8]}},
        "metadata": {
            "a": {"vid": "1", "z": [1.5, 2], "xy": [], "av": {"1": "0"}},
            "b": {"vid": "1", "z": [3], "xy": [2, 0, 0, 5, 5], "av": {}},
        },
    }
    assert read("l.json", project) == {"scan 2": [(1.5, 2, "run")]}


def test_label_studio(read):
    value = {"ranges": [{"start": 5, "end": 15}], "timelinelabels": ["run"]}
    work = {"id": 1, "completed_by": 1, "result": [{"type": "timelinelabels", "value": value}]}
    task = {"data": {"video": "/data/upload/3/0a1b2c3d-clip.mp4"}}
    project = {"label_config": '<Video name="video" frameRate="25"/>'}
    expected = {"clip": [(0.16, 0.6, "run")]}
    assert read("l.json", {"annotation": work, "task": task, "project": project}) == expected

    export = [
        {**task, "annotations": [work]},
        {"data": {"video": "empty.mp4"}, "annotations": [{"result": []}]},
        {"data": {"video": "skipped.mp4"}, "annotations": [{"result": [], "was_cancelled": True}]},
        {"data": {"video": "unseen.mp4"}, "annotations": [], "predictions": [work]},
    ]
    with pytest.raises(InputError, match="--label_fps"):
        read("l.json", export)
    assert read("l.json", export, label_fps=25) == {**expected, "empty": []}
    export[0]["annotations"].append({**work, "id": 2, "completed_by": 2})
    with pytest.raises(InputError, match="annotator=1"):
        read("l.json", export, label_fps=25)
