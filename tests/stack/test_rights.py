"""The AWS calls that each function makes, held against its policy in the template, both ways."""

import re
from fnmatch import fnmatchcase

import pytest

from shotcaller.domain.ledger.accounts import Pools
from shotcaller.services.accounts import create_user, new_api_key
from shotcaller_ops.template import bundle_root, resources
from tests.doubles.receiver import Receiver
from tests.doubles.speech import DashScopeSpeechDouble
from tests.stack.rights.jobs import Jobs
from tests.stack.rights.needs import needs
from tests.stack.rights.policy import FUNCTIONS, TEMPLATE, Right, grants, write_once_places
from tests.stack.rights.system import recorded_system
from tests.support.user import User

# Granted though no job here needs it.
SPARE = {
    Right(
        "*", "s3:ListBucket", "Bucket"
    ): "without it, S3 answers 403 for a key that has expired or was erased",
}
PLANNERS = ("StreamFunction", "AnalysisFunction", "ReviewFunction", "WebhookFunction")


@pytest.fixture(scope="module")
def system(stack, doubles):
    for double in doubles:
        double.reset()
    with DashScopeSpeechDouble() as speech, Receiver() as receiver, recorded_system(stack) as system:
        system.configure(SpeechProvider="dashscope", SpeechBaseUrl=speech.base_url, PublicUrl="")
        create_user(system.apps["ApiFunction"].state.deps, key := new_api_key(), Pools(), "operator")
        with User(system.url, key) as operator, operator.add_user(gift=5000) as user:
            Jobs(system, user, operator, *doubles, receiver).do_all()
    return system


@pytest.fixture(scope="module")
def needed(system):
    return {Right(call.function, *need) for call in system.calls for need in needs(*call[1:], system.names)}


def test_every_call_is_allowed(needed):
    granted = grants()
    denied = sorted(str(need) for need in needed if not any(one.covers(need) for one in granted))
    assert not denied, "\n".join(denied)


def test_every_grant_is_used(needed):
    idle = [one for one in grants() if not any(map(one.covers, needed))]
    unexplained = [str(one) for one in idle if not any(spare.covers(one) for spare in SPARE)]
    assert not unexplained, "\n".join(unexplained)
    assert all(any(map(spare.covers, idle)) for spare in SPARE)


def test_no_grant_is_so_wide_that_any_call_would_use_it():
    whole = re.compile(r"\w+(/index)?/?\*")
    wide = [str(one) for one in grants() if "*" in one.action or whole.fullmatch(one.resource)]
    assert not wide, "\n".join(wide)


def test_no_write_is_one_that_the_buckets_policy_denies(system):
    guarded = [
        call
        for call in system.calls
        if call.operation == "PutObject"
        and any(fnmatchcase(f"Bucket/{call.params['Key']}", place) for place in write_once_places())
    ]
    assert {call.params.get("IfNoneMatch") for call in guarded} == {"*"}


def test_planning_cannot_spend():
    for right in (one for one in grants() if one.function in PLANNERS):
        assert right.resource not in ("Generation", "BatchQueue", "VideoKey"), right
        assert not right.action.startswith("lambda:"), right
        assert not right.resource.startswith("AccountsTable") or right.action == "dynamodb:GetItem", right


def test_the_state_machine_may_do_what_its_states_do_and_no_more():
    machines = resources(TEMPLATE, "AWS::Serverless::StateMachine")
    definition = (bundle_root() / machines["Generation"]["DefinitionUri"]).read_text()
    assert set(re.findall(r"Resource: (\S+)", definition)) == {"arn:aws:states:::lambda:invoke"}
    called = set(re.findall(r"FunctionName: \$\{(\w+)}", definition))
    assert grants(machines) == [Right("Generation", "lambda:InvokeFunction", name) for name in called]


def test_only_generation_and_maintenance_have_the_providers_key(stack, ark):
    holders = {right.function for right in grants() if right.resource == "VideoKey"}
    assert holders == {"GenerationFunction", "MaintenanceFunction"} < set(FUNCTIONS)
    assert ark.api_key not in str(stack.functions)


def test_a_plans_input_is_written_once(rig):
    rig.files.write_once("inputs/someone/digest", b"first", "image/png")
    rig.files.write_once("inputs/someone/digest", b"second", "image/png")
    assert rig.files.read("inputs/someone/digest") == b"first"
