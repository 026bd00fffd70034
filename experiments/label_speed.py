"""Time `dtpn inspect` on generated tables of a hundred thousand and a million rows."""

import random
import tempfile
from pathlib import Path

from experiments.commands import dtpn


def main() -> None:
    draw = random.Random(0)
    for count in (100_000, 1_000_000):
        starts = [draw.uniform(0, 3000) for _ in range(count)]
        rows = (
            f"clip {i // 100}.mp4,{t:.2f},{t + 2:.2f},class {i % 50}\n"
            for i, t in enumerate(starts)
        )
        with tempfile.TemporaryDirectory() as scratch:
            table = Path(scratch, "labels.csv")
            table.write_text("video,start,end,label\n" + "".join(rows))
            cost = dtpn("inspect", annotations=table)
        print(f"{count:,} rows: {cost.seconds:.1f} s, {cost.peak_gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
