import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dtpn_tf import InputError, read_labels

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from dtpn_tf.cli.main import main
sys.exit(main(["inspect", "--annotations", sys.argv[1]]))
"""


def huge(path):
    with path.open("wb") as file:
        file.truncate(4 << 30)


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for number in range(9):
            book.writestr(f"xl/{number}.xml", bytes(64 << 20))


ENTITIES = '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><a>&b;</a>'


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("l.csv", huge, "larger than the limit"),
        (
            "l.csv",
            lambda path: path.write_text("video,start,end,label\n" + "v,0,1,a\n" * 3_000_000),
            "rows",
        ),
        ("l.json", lambda path: path.write_text("[" * 1_000_000), "nested deeper"),
        ("l.xlsx", bomb, "unpacks to more"),
        ("l.eaf", lambda path: path.write_text(ENTITIES), "DOCTYPE"),
    ],
    ids=["size", "rows", "nesting", "zip", "entities"],
)
def test_input_past_a_limit_is_refused_within_a_cap(tmp_path, pytestconfig, name, make, message):
    make(tmp_path / name)
    command = [sys.executable, "-c", CAPPED, tmp_path / name]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    (tmp_path / name).unlink()
    assert (run.returncode, run.stderr.count("\n")) == (1, 1), run.stderr
    assert message in run.stderr


keys = (
    "database results annotations segment label data video fps result metadata view file attribute"
)
values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys.split()), inner)
    ),
    max_leaves=8,
)
tables = st.text(',;"\n\r\x00:.-19eva', max_size=40).map("video,start,end,label\n".__add__)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.tuples(st.just(".json"), values.map(json.dumps).map(str.encode))
    | st.tuples(st.just(".csv"), tables.map(str.encode))
    | st.tuples(st.sampled_from([".csv", ".xlsx", ".eaf", ".vtt", ".json"]), st.binary(max_size=30))
)
def test_any_file_gives_sound_labels_or_a_message_that_names_it(tmp_path_factory, file):
    path = tmp_path_factory.getbasetemp() / f"anything{file[0]}"
    path.write_bytes(file[1])
    try:
        labels = read_labels(path)
    except InputError as error:
        assert path.name in str(error)
    else:
        rows = [row for video in labels.videos.values() for row in video.segments]
        assert all(0 <= row.start < row.end < float("inf") and row.label for row in rows)
