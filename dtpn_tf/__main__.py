"""The dtpn process: how it starts and ends."""

import atexit
import gc
import os
import sys

STOPPED = 130


def program() -> None:
    # Imports and label files make millions of objects that stay. Python would look through them
    # for cycles again and again, and once more as it exits.
    gc.set_threshold(200_000, 20)
    try:
        from dtpn_tf.cli.main import main

        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\ndtpn: stopped.", file=sys.stderr)
        status = STOPPED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        os._exit(1)
    if status == STOPPED or "tensorflow_io" in sys.modules:
        # Threads that are still reading batches can abort the process as it unloads, and
        # tensorflow-io does so after S3 was used.
        atexit._run_exitfuncs()
        os._exit(status)
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    program()
