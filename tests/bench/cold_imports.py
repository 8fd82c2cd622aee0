"""Times each function's import in a new interpreter, against importing only the libraries that it loads.

python -m tests.bench.cold_imports [FUNCTION…]
"""

import json
import os
import subprocess
import sys

from shotcaller_functions import api, stream
from tests.bench.stage import against, table

GOAL, PAIRS = 1.25, 7
# An HTTP function loads its routes as far as a request needs.
STARTS = {
    "api, for a task's status": ("api", api.AREAS[:1]),
    "api, for a confirmation": ("api", api.AREAS[: api.AREAS.index("confirmations") + 1]),
    "api, with every route": ("api", api.AREAS),
    "stream, for a turn": ("stream", stream.AREAS[:1]),
    **{name: (name, ()) for name in ("generation", "analysis", "review", "batch", "maintenance", "webhooks")},
}
# httpx loads its own command line where rich is installed. No layer has rich, and it would pad both sides.
_IMPORT = """
import sys, time
sys.modules["rich"] = sys.modules["pygments"] = None
before, began = set(sys.modules), time.process_time()
for name in sys.argv[1:]:
    __import__(name)
seconds = time.process_time() - began
loaded = [name for name in sys.modules if name not in before and getattr(sys.modules[name], "__spec__", 0)]
import json
print(json.dumps([seconds, loaded]))
"""


def imported(modules):
    """CPU seconds, and the modules that were loaded."""
    environ = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return json.loads(subprocess.check_output([sys.executable, "-c", _IMPORT, *modules], env=environ))


def compare(start):
    """The first import finds the libraries, and leaves compiled files for the rest."""
    function, areas = STARTS[start]
    entry = [f"shotcaller_functions.{name}" for name in (function, *(f"http.routes.{one}" for one in areas))]
    libraries = [name for name in imported(entry)[1] if not name.startswith("shotcaller")]
    pairs = [(imported(entry)[0], imported(libraries)[0]) for _ in range(PAIRS)]
    ours, alone = map(min, zip(*pairs, strict=True))
    return start, f"{1000 * ours:.0f}", f"{1000 * alone:.0f}", *against(GOAL, ours / alone)


def main(functions=()):
    heads = ("Function", "Import, CPU ms", "Its libraries alone, CPU ms", "Ratio", f"Goal {GOAL}×")
    table(
        heads, (compare(start) for start, (name, _) in STARTS.items() if name in functions or not functions)
    )


if __name__ == "__main__":
    main(sys.argv[1:])
