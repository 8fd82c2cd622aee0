"""This machine, the server that the environment names, and the AWS account."""

import os
from importlib import import_module

from shotcaller_ops.cli.client import ApiError, Client, available
from shotcaller_ops.cli.doctor.findings import Finding, Status
from shotcaller_ops.cli.servers import remote_client
from shotcaller_ops.cloud.account import identity
from shotcaller_ops.cloud.sam import missing_tools
from shotcaller_ops.errors import BadInput, Failed


def media() -> Finding:
    try:
        av, _ = import_module("av"), import_module("noto_cjk_sans_otc")
        for codec in ("libx264", "aac"):
            av.Codec(codec, "w")
    except (ImportError, ValueError) as error:
        return Finding(
            "media",
            "failed",
            f"{type(error).__name__}: {error}",
            "Install Shotcaller again, with PyAV's own wheel.",
        )
    return Finding("media", "ok", f"PyAV {av.__version__} writes H.264 and AAC")


def server() -> list[Finding]:
    try:
        client = remote_client("en")
    except BadInput as error:
        return [Finding("settings", "failed", str(error))]
    if client is None:
        return [Finding("server", "skipped", "SHOTCALLER_URL is not set, so commands start a local stack")]
    try:
        account = client.call("GET", "account")
    except ApiError as error:
        advice = "" if error.status == 401 else "Check SHOTCALLER_URL, and that the server runs."
        return [Finding("server", "failed", str(error), advice)]
    credits = available(account["credits"])
    found = Finding("server", "ok", f"the key's role is {account['role']}, with {credits} credits")
    return [found, _models(client)] if account["role"] == "operator" else [found]


def _models(client: Client) -> Finding:
    try:
        slots = client.call("GET", "admin/providers")["slots"]
    except ApiError as error:
        return Finding("server's models", "failed", str(error), "The server's log has the cause.")
    resting = {
        one["model"]: one["lastError"]["message"]
        for slot in slots.values()
        for one in slot
        if one["breakerOpen"]
    }
    if resting:
        detail = "; ".join(f"{model} is failing: {cause}" for model, cause in resting.items())
        return Finding(
            "server's models", "warning", detail, "Check the server's keys, and the provider's quota."
        )
    return Finding("server's models", "ok", "none is being skipped for its failures")


def aws(*, asked: bool) -> list[Finding]:
    if not (asked or os.environ.get("AWS_PROFILE") or os.environ.get("AWS_ACCESS_KEY_ID")):
        return [
            Finding(
                "aws",
                "skipped",
                "no profile or key is in the environment",
                "Before deploying, run doctor --aws.",
            )
        ]
    # They matter only to one who means to deploy.
    severity: Status = "failed" if asked else "warning"
    try:
        who = identity()
        found = Finding("aws", "ok", f"account {who.account}, {who.region}")
    except Failed as error:
        found = Finding("aws", severity, str(error))
    tools = [Finding("deploy", severity, missing) for missing in missing_tools()]
    return [found, *(tools or [Finding("deploy", "ok", "sam, python3.13 and make are on the PATH")])]
