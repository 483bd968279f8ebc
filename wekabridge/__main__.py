"""The `wekabridge` program: the command line, in a process that no user code shares and so may be tuned for speed."""

import atexit
import gc
import os


def run() -> None:
    # Idle BLAS threads would spin for a tenth of a second, on the core that the JVM starts on.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Libraries make many objects as they load, and none is garbage. So collect less often, and not at all at the exit.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)

    from wekabridge.cli import main

    main()


if __name__ == "__main__":
    run()
