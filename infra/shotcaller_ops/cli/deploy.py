"""`shotcaller deploy`."""

import os
import platform
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from shotcaller_ops.cli.options import AsJson
from shotcaller_ops.cli.printing import print_json
from shotcaller_ops.cli.tables import print_table
from shotcaller_ops.cloud import account, sam
from shotcaller_ops.cloud.built import LIMIT_BYTES, bare_environment, built_functions, trouble_starting
from shotcaller_ops.cloud.updating import merged
from shotcaller_ops.errors import BadInput, Failed

# Longer ones would be cut short in the names that CloudFormation gives.
_STACK_NAME = re.compile(r"[A-Za-z][A-Za-z0-9-]{0,31}")


def deploy(
    stack: Annotated[str, typer.Option(help="The CloudFormation stack's name.")] = "shotcaller",
    region: Annotated[str | None, typer.Option(help="The AWS region.", show_default="your profile's")] = None,
    profile: Annotated[str | None, typer.Option(help="The AWS profile.")] = None,
    new_operator_key: Annotated[
        bool, typer.Option("--new-operator-key", help="Issue another key to the first operator.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only build, and check each function. Needs no AWS account.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Build the system and deploy it to your AWS account, or update it there."""
    if not _STACK_NAME.fullmatch(stack):
        raise BadInput("--stack takes up to 32 letters, digits and hyphens, starting with a letter.")
    sam.require_tools()
    with TemporaryDirectory(prefix="shotcaller-") as folder:
        if check:
            raise typer.Exit(_check(Path(folder), as_json=as_json))
        _choose(region or os.environ.get("AWS_REGION"), profile)
        with account.in_words():
            done = _deploy(Path(folder), stack, another_key=new_operator_key)
    if as_json:
        print_json(done)
    else:
        print(_as_text(done))


def _choose(region: str | None, profile: str | None) -> None:
    """Through the environment, so that boto3, pynamodb and sam all reach the same account."""
    if region:
        os.environ["AWS_DEFAULT_REGION"] = os.environ["AWS_REGION"] = region
    if profile:
        os.environ["AWS_PROFILE"] = profile
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
            os.environ.pop(name, None)


def _deploy(folder: Path, name: str, *, another_key: bool) -> dict[str, Any]:
    who, before = account.identity(), account.deployed(name)
    config = merged(os.environ, before.parameters if before else {}, before.keys() if before else {})
    print(
        f"{'Updating' if before else 'Creating'} {name} in account {who.account}, {who.region}.",
        file=sys.stderr,
    )
    built = sam.build(folder, config.parameters)
    for function in built_functions(built, protocols=bool(config.parameters["LlmProtocol"])):
        if not function.fits:
            raise Failed(f"{function.name} takes {function.size:,} bytes, and Lambda allows {LIMIT_BYTES:,}.")
    sam.deploy(folder, config.parameters, name, who.region)
    if (after := account.deployed(name)) is None:
        raise Failed(f"sam ended well, but there is no stack {name} in {who.region}.")
    return {
        "status": "updated" if before else "created",
        "stack": name,
        "region": who.region,
        "url": after.outputs["Url"],
        "consoleUrl": f"{after.outputs['Url']}/",
        "secretsChanged": after.put_keys(config.secrets),
        "alarmEmail": config.parameters["AlarmEmail"] or None,
        # Last, so that nothing can fail between its making and its printing.
        "operatorKey": account.first_operator_key(after.services(), another=another_key),
    }


def _as_text(done: dict[str, Any]) -> str:
    key, email = done["operatorKey"], done["alarmEmail"]
    shown = f"{key}  (shown only now)" if key else "as before; --new-operator-key issues another"
    alarms = f"{email}, once AWS's e-mail is confirmed" if email else "nobody: set SHOTCALLER_ALARM_EMAIL"
    return f"""The stack {done["stack"]} was {done["status"]} in {done["region"]}.

  Console       {done["consoleUrl"]}
  Operator key  {shown}
  Alarms go to  {alarms}

To check it:

  export SHOTCALLER_URL={done["url"]} SHOTCALLER_API_KEY={key or "…"}
  shotcaller doctor
"""


def _check(folder: Path, *, as_json: bool) -> int:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise BadInput("--check runs the built code, and so needs Linux on x86-64.")
    # All are measured before any runs, and leaves bytecode behind.
    functions = list(built_functions(sam.build(folder, {"LlmProtocol": "anthropic"}), protocols=True))
    with bare_environment() as environ:
        found = [(one, trouble_starting(one, environ) if one.fits else "too large") for one in functions]
    if as_json:
        rows = [{"name": one.name, "bytes": one.size, "trouble": trouble or None} for one, trouble in found]
        print_json({"limitBytes": LIMIT_BYTES, "functions": rows})
    else:
        print_table(
            ("Function", f"MiB, of {LIMIT_BYTES >> 20}", "Starts"),
            ((one.name, f"{one.size / 2**20:.1f}", trouble or "yes") for one, trouble in found),
        )
    return int(any(trouble for _, trouble in found))
