"""On the path of the benchmark's stack alone: a handler that reaches the armed point kills itself."""

import os
import runpy
import signal
from pathlib import Path


def die_if_armed(point):
    """The stack's TMPDIR holds a file named after the point. Removing it makes this the only death."""
    try:
        Path(os.environ["TMPDIR"], point.name).unlink()
    except FileNotFoundError:
        return
    os.kill(os.getpid(), signal.SIGKILL)


def make_mortal():
    if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
        from shotcaller_functions import wiring

        shared = wiring.shared
        wiring.shared = lambda settings: shared(settings) | {"fault": die_if_armed}


def run_mortal(*args, run_path=runpy.run_path, **options):
    """A handler that is forked starts here, and only then has its environment."""
    make_mortal()
    return run_path(*args, **options)


make_mortal()
runpy.run_path = run_mortal
