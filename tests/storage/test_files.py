import numpy as np
import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.files import check_writable, read_json, replacing, write_bytes
from dtpn_tf.storage.manifest import Format


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    write_bytes(tmp_path / "file", b"old")
    with pytest.raises(ZeroDivisionError), replacing(tmp_path / "file") as scratch:
        scratch.write_bytes(b"half")
        raise ZeroDivisionError
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_unwritable_paths_are_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="out: cannot be written"):
        write_bytes(tmp_path / "file" / "out", b"")
    with pytest.raises(InputError, match="not a writable folder"):
        check_writable(tmp_path / "file" / "out")
    with pytest.raises(InputError, match="is a folder"):
        check_writable(tmp_path)


def test_bad_json_is_named(tmp_path):
    (tmp_path / "a.json").write_text("{")
    with pytest.raises(InputError, match=r"a\.json: is not valid JSON"):
        read_json(tmp_path / "a.json")


def test_manifests_of_other_kinds_and_newer_versions_are_refused(tmp_path):
    Format("thing", 2).write(tmp_path / "m.json", {"size": 3})
    assert Format("thing", 2).read(tmp_path / "m.json") == {"size": 3}
    with pytest.raises(InputError, match=r"version 2.*Upgrade"):
        Format("thing", 1).read(tmp_path / "m.json")
    with pytest.raises(InputError, match="is not a model"):
        Format("model", 2).read(tmp_path / "m.json")


def test_transposed_arrays_and_scalars_come_back_the_same(tmp_path):
    write_arrays(tmp_path / "a", {"matrix": np.arange(6).reshape(2, 3).T, "count": np.array(4)})
    arrays = read_arrays(tmp_path / "a")
    assert arrays["matrix"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert arrays["count"].tolist() == 4
