"""Stores through tf.io.gfile: file:// everywhere, and a mock S3 where tensorflow-io is there."""

import importlib.util
import json
import os
import subprocess
import sys

import pytest

from dtpn_tf import InputError, read_labels
from dtpn_tf.storage import remote
from dtpn_tf.storage.files import file_stamp, write_bytes

HAS_IO = bool(importlib.util.find_spec("tensorflow_io"))


class Folder:
    """A store that the test reaches by another way than the product does."""

    def __init__(self, root):
        self.root, self.url, self.environment = root, root.as_uri(), {}

    def put(self, key, content):
        (self.root / key).parent.mkdir(parents=True, exist_ok=True)
        (self.root / key).write_bytes(content)

    def get(self, key):
        return (self.root / key).read_bytes()

    def names(self):
        files = (file for file in self.root.rglob("*") if file.is_file())
        return {file.relative_to(self.root).as_posix() for file in files}


class Bucket:
    url = "s3://bucket"

    def __init__(self, endpoint):
        import boto3

        self.environment = {
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "S3_ENDPOINT": endpoint,
        }
        session = boto3.Session("dummy", "dummy", region_name="us-east-1")
        self.bucket = session.resource("s3", endpoint_url=endpoint).create_bucket(Bucket="bucket")

    def put(self, key, content):
        self.bucket.put_object(Key=key, Body=content)

    def get(self, key):
        return self.bucket.Object(key).get()["Body"].read()

    def names(self):
        return {item.key for item in self.bucket.objects.all() if not item.key.endswith("/")}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "store")


@pytest.fixture
def store(folder):
    if not HAS_IO:
        yield folder
        return
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield Bucket("http://{}:{}".format(*server.get_host_and_port()))
    server.stop()


def test_extract_train_and_detect_need_only_the_store(store, drawn, tmp_path):
    for file in [drawn / "labels.json", *drawn.glob("videos/*")]:
        store.put(file.relative_to(drawn).as_posix(), file.read_bytes())

    def dtpn(line, cache):
        """Each command is on another machine, as far as the mirror goes."""
        own = tmp_path / cache
        own.mkdir(exist_ok=True)
        networks = tmp_path / "networks"
        networks.mkdir(exist_ok=True)
        (own / "networks").symlink_to(networks)
        command = [sys.executable, "-m", "dtpn_tf", *line.replace("@", store.url).split()]
        environment = {**os.environ, **store.environment, "DTPN_CACHE": str(own)}
        run = subprocess.run(command, env=environment, cwd=own, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        assert str(own) not in run.stdout + run.stderr

    paper = "--annotations @/labels.json --preset paper --scales 16"
    dtpn(f"extract {paper} --videos @/videos --features @/features --backbone mobilenet", "a")
    dtpn(f"train {paper} --features @/features --model @/model --epochs 2", "b")
    dtpn("detect --model @/model --output @/found.json @/videos/ball_05.mp4", "c")
    assert json.loads(store.get("found.json"))["results"]["ball_05"]
    assert {name for name in store.names() if "ball" not in name and "tfevents" not in name} == {
        "labels.json",
        "found.json",
        *(f"model/{name}" for name in ("run.json", "model.json", "detector.safetensors")),
        *(f"model/backbone/{name}" for name in ("backbone.json", "weights.safetensors")),
    }
    assert sum("tfevents" in name or ".tfrecord" in name for name in store.names()) == 7


def test_the_mirror_follows_the_store(folder):
    folder.put("a/1.txt", b"one")
    folder.put("a/2.txt", b"two")
    mirror = remote.fetched(f"{folder.url}/a")
    before = file_stamp(mirror / "1.txt")
    folder.put("a/1.txt", b"uno")
    (folder.root / "a/2.txt").unlink()
    assert {f.name: f.read_bytes() for f in remote.fetched(mirror).iterdir()} == {"1.txt": b"uno"}
    folder.put("a/1.txt", b"longer")
    assert file_stamp(mirror / "1.txt") != before
    assert remote.readable(mirror / "1.txt").read_bytes() == b"longer"


def test_a_failed_upload_is_an_error_and_leaves_no_local_file(folder):
    folder.put("taken", b"a file, not a folder")
    with pytest.raises(InputError, match="cannot be written"):
        write_bytes(f"{folder.url}/taken/new", b"content")
    assert not remote.local_path(f"{folder.url}/taken/new").exists()


def test_a_record_that_was_cut_off_in_the_store_is_made_again(folder, drawn):
    from dtpn_tf import extract

    job = drawn / "videos/ball_00.mp4", folder.url
    extract(*job, rate=1)
    whole = folder.get("ball_00.tfrecord")
    folder.put("ball_00.tfrecord", whole[:-100])
    extract(*job, rate=1)
    assert folder.get("ball_00.tfrecord") == whole


@pytest.mark.skipif(HAS_IO, reason="tensorflow-io is installed")
def test_without_the_extra_the_message_gives_the_command():
    with pytest.raises(InputError, match=r'pip install "\.\[io\]"'):
        read_labels("s3://bucket/labels.csv")
