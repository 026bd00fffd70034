import functools

import pytest

from dtpn_tf import train_classifier
from tests.clips import write_clips

SMALL = {"size": 64, "steps": 100, "batch_size": 16}


@pytest.fixture(scope="session")
def discs(tmp_path_factory):
    return write_clips(tmp_path_factory.mktemp("discs"))


@pytest.fixture(scope="session")
def trained(discs):
    """Gives a method's model of the four classes, which need both colour and direction."""

    @functools.cache
    def train(method):
        is_fusion = method.endswith(("fusion", "cooccurrence"))
        streams = [train("spatial"), train("temporal")] if is_fusion else []
        settings = {**SMALL, "method": method, "backbone": "mobilenet", "streams": streams}
        train_classifier(discs / method, clips=discs / "clips", **settings)
        return discs / method

    return train
