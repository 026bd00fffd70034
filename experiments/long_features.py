"""Detection's time and memory on one and ten hours of generated features, at a model's full rate.

usage: python -m experiments.long_features MODEL RECORD

The features are those of RECORD, which must suit MODEL, over and over.
"""

import sys
import tempfile
from pathlib import Path

from dtpn_tf.features.records import FeatureRecord, write_record
from dtpn_tf.features.rows import step_of
from experiments.commands import dtpn


def main(model: str, record: FeatureRecord) -> None:
    content = record.read(0, record.steps).tobytes()
    for hours in (1, 10):
        steps = round(3600 * hours / step_of(record))
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as rows:
            for _ in range(steps // record.steps + 1):
                rows.write(content)
            shape, path = (steps, record.channels), Path(folder, "long.tfrecord")
            write_record(path, rows, shape, record.spec, 3600 * hours, "generated")
            cost = dtpn("detect", model=model, features=folder, output=Path(folder, "found.json"))
        print(f"{hours} h, {steps:,} rows: {cost.seconds:.1f} s, {cost.peak_gigabytes:.2f} GB")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], FeatureRecord(sys.argv[2]))
