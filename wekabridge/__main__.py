"""The `wekabridge` program: the command line in a process that is its own, and so may be set up for speed."""

import atexit
import gc
import os


def run() -> None:
    # Idle BLAS threads would spin for a tenth of a second, on the core that the JVM starts on.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Libraries make many objects as they load, and searching them for garbage finds none, least of all at the end.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)

    from wekabridge.cli import main

    main()


if __name__ == "__main__":
    run()
