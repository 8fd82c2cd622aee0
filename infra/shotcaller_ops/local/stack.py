"""Starting and stopping the local stack: an emulator, and a gateway in front of the HTTP functions."""

import fcntl
import json
import os
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from shotcaller.services.accounts import new_api_key
from shotcaller_ops.local.child import Child
from shotcaller_ops.local.config import BadSettings, StackConfig

# `make` keeps this folder beside a stack's state, and also when it uses a server and starts no stack.
RECEIPTS = "receipts"
_LOCK = "stack.lock"
# A child inherits nothing else: no AWS profile, no provider's key, no emulator option.
_INHERITED = ("PATH", "HOME", "LANG", "LC_", "TZ", "PYTHON", "SSL_CERT_", "LD_LIBRARY_PATH", "DYLD_")


@dataclass(frozen=True, slots=True)
class Stack:
    """`functions` has each function's deployed name and environment, by its logical id."""

    state: Path
    url: str
    aws_endpoint: str
    api_key: str
    operator_key: str
    functions: dict[str, dict[str, object]]
    children: tuple[Child, ...]

    def check(self) -> None:
        for child in self.children:
            child.check()


@contextmanager
def running_stack(
    state: Path, config: StackConfig, *, port: int = 0, tell: Callable[[str], None]
) -> Iterator[Stack]:
    """`tell` is given a phrase's key when there is a wait: for another stack, or for an order in flight."""
    with ExitStack() as cleanup:
        state = state.resolve()
        lock = cleanup.enter_context(_locked(state, tell))
        shutil.rmtree(state / "tmp", ignore_errors=True)
        (state / "tmp").mkdir()
        keys = _keys(state / "keys.json")
        with _listener(port) as front, _listener(0) as back:
            url, endpoint = (f"http://127.0.0.1:{sock.getsockname()[1]}" for sock in (front, back))
            environ = aws_environment(endpoint) | _inherited() | {"TMPDIR": str(state / "tmp")}
            # The emulator holds the lock too, so the folder stays taken until it has stopped writing.
            emulator = Child(
                "shotcaller_ops.local.emulator", environ, state / "emulator.log", (back.fileno(), lock)
            )
            cleanup.callback(emulator.stop)
            gateway = Child("shotcaller_ops.local.gateway", environ, state / "gateway.log", (front.fileno(),))
            cleanup.callback(gateway.stop, lambda: tell("cli.stopping"))
            config = replace(config, parameters={"PublicUrl": url} | config.parameters)
            functions = emulator.start({"fd": back.fileno(), "state": str(state), **asdict(config)})
            gateway.start({"fd": front.fileno(), "functions": functions, **keys})
        yield Stack(state, url, endpoint, keys["apiKey"], keys["operatorKey"], functions, (emulator, gateway))


def holds_stack(state: Path) -> bool:
    return (state / _LOCK).exists()


def refuse_other_files(state: Path) -> None:
    if state.is_dir() and any(path.name != RECEIPTS for path in state.iterdir()) and not holds_stack(state):
        raise BadSettings(f"{state} holds other files. Give the stack an empty folder, or its earlier one.")


def aws_environment(endpoint: str) -> dict[str, str]:
    """Keeps an AWS client on the emulator, and away from the user's own profile."""
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "000000000000",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }


def _inherited() -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if k.startswith(_INHERITED) or k.lower().endswith("_proxy")}
    direct = ",".join(filter(None, ("127.0.0.1", kept.get("no_proxy") or kept.get("NO_PROXY"))))
    return kept | {"no_proxy": direct, "NO_PROXY": direct}


@contextmanager
def _locked(state: Path, tell: Callable[[str], None]) -> Iterator[int]:
    try:
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        refuse_other_files(state)
        lock = (state / _LOCK).open("w")
    except OSError as error:
        raise BadSettings(f"The stack cannot keep its state in {state}: {error.strerror}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            tell("cli.waiting")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()


def _listener(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        raise BadSettings(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Try --port 0."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _keys(path: Path) -> dict[str, str]:
    if not path.exists():
        fresh = path.with_suffix(".new")
        fresh.touch(mode=0o600)
        with fresh.open("w") as file:
            json.dump({"apiKey": new_api_key(), "operatorKey": new_api_key()}, file)
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(path)
    try:
        stored = json.loads(path.read_text())
        return {name: stored[name] for name in ("apiKey", "operatorKey")}
    except (ValueError, KeyError, TypeError) as error:
        raise BadSettings(f"{path} is damaged. Restore it, or delete it to start with a new user.") from error
