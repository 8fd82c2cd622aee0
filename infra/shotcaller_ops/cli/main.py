"""The entry point. Its signals are in hand before the slow imports."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    for stop in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(stop, signal.default_int_handler)
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115, PTH123
    if isinstance(sys.stdout, io.TextIOWrapper):
        # In UTF-8, surrogates give back the bytes of a file's name. Any other encoding lacks most of Chinese.
        keeps_names = sys.stdout.errors == "surrogateescape" and sys.stdout.encoding == "utf-8"
        sys.stdout.reconfigure(errors=None if keeps_names else "backslashreplace")
    # Importing makes many objects and little garbage, and the short commands are mostly imports.
    gc.set_threshold(50_000)
    try:
        from shotcaller_ops.cli.commands import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)
