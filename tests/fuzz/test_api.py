"""Requests that schemathesis generates from the OpenAPI document, sent to the real apps."""

import re
from random import Random

import hypothesis
import schemathesis
from schemathesis.core import NOT_SET
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

from shotcaller.domain.problems import Problem
from shotcaller_functions.http.routes import events
from tests.fuzz.effort import SCALE, SEED, Findings
from tests.fuzz.seasoning import as_body, in_url, made_real, spoiled
from tests.fuzz.situations import Situations
from tests.support.belongings import belongings, for_route, state_of
from tests.support.routes import document

MARK = "zebrawood"
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# A stream has sent its 200 by the time that it fails.
BROKEN = [Problem(key).code for key in ("request.crashed", "request.unavailable")]
# What a route needs and its schema leaves open: a provider's own body, and one of two optional fields.
UNSAID = {"/callbacks": {"query": {"token": ""}, "body": {"id": ""}}, "/interrupts/": {"body": {"text": ""}}}


def operations():
    """Those that end or delete things come last."""
    every = [found.ok() for found in schemathesis.openapi.from_dict(document()).get_all_operations()]
    # An operator's writes would change what other tests share.
    harmless = [one for one in every if one.method == "get" or "/admin/" not in one.path]
    chosen = every if SCALE > 1 else [one for one in harmless if Random(f"{SEED}{one.label}").random() < 0.3]

    def harm(one):
        ends = re.search("(cancel|complete|reject|create|remake-long)$", one.path)
        return (
            one.path.endswith("/data"),
            one.method == "delete",
            one.method != "get",
            bool(ends),
            -len(one.path),
        )

    return sorted(chosen, key=harm)


def cases_of(operation):
    found = []
    # Each preview renders a video.
    varies = (operation.body or list(operation.iter_parameters())) and not re.search(
        "steps.*preview", operation.path
    )

    @hypothesis.seed(f"{SEED} {operation.label}")
    @hypothesis.settings(
        max_examples=(2 if operation.body else 1) * SCALE if varies else 1,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(operation.as_strategy())
    def collect(case):
        found.append(case)

    collect()
    return found


def send(caller, case, parts):
    path = case.path.format(**{name: in_url(value) for name, value in parts["path"].items()})
    query = "&".join(f"{in_url(k)}={in_url(v)}" for k, v in parts.get("query", {}).items() if v is not None)
    body = parts.get("body")
    if isinstance(body, dict) and isinstance(body.get("url"), str):
        # A webhook may lead only to the rig.
        body = body | {"url": f"{caller.url}/{body['url']}"}
    headers = {name: in_url(value) for name, value in parts.get("headers", {}).items()}
    return caller.request(
        case.method,
        f"{caller.url}{path}?{query}",
        content=as_body(body) if "body" in parts else None,
        headers=headers | {"Content-Type": "application/json"},
    )


def requests_from(random, case, own, theirs):
    """The case with one value spoiled, with the caller's ids, and with another user's among them."""
    headers = {name: value for name, value in (case.headers or {}).items() if name.lower() != "authorization"}
    parts = {"path": dict(case.path_parameters or {}), "query": dict(case.query or {}), "headers": headers}
    parts |= {} if case.body is NOT_SET else {"body": case.body}
    if random.random() < 0.75:
        parts |= next((needed for route, needed in UNSAID.items() if route in case.path), {})
    real = made_real(random, parts, for_route(own, case.path))
    filled = [name for name, part in real.items() if part]
    for _ in range(min(SCALE, 3) if filled else 0):
        name = random.choice(filled + ["body"] * 3 * ("body" in real))
        yield real | {name: spoiled(random, real[name], whole=name == "body")}
    yield real
    if "/admin/" not in case.path and re.search(r"Id'", repr(parts)):
        mixed = {name: random.choice((own, theirs, theirs))[name] for name in theirs}
        yield made_real(random, parts, for_route(mixed, case.path))


def faults_in(answer, case, secrets):
    try:
        case.validate_response(answer, checks=CHECKS)
    except FailureGroup as group:
        yield from (f"{one.title} {one.message[:60]}" for one in group.exceptions)
    if answer.status_code == 200:
        yield from (code for code in BROKEN if f'"code":"{code}"' in answer.text)
    if "/admin/" not in case.path:
        sent = f"{answer.request.url} {answer.request.content}"
        yield from (f"shows {one}" for one in secrets if one in answer.text and one not in sent)


def test_no_generated_request_gets_a_500_or_another_users_data(rig, user, model, ark, monkeypatch, caplog):
    for name in ("shotcaller", "shotcaller.metrics"):
        caplog.set_level("ERROR", name)
    monkeypatch.setattr(events, "OPEN_SECONDS", 0.01)
    caller, operator = rig.user(gift=10**6), rig.user(role="operator")
    theirs, own = belongings(rig, user, model, MARK), belongings(rig, caller, model, "own")
    own |= {"userId": caller.id, "url": "hook"}
    own["skillId"], own["categoryId"] = (
        caller.get(f"public/assistant-{path}").json()[name][0]["id"]
        for path, name in (("skills", "skills"), ("category-packs", "categories"))
    )
    secrets = {MARK, user.id, *theirs.values()} - {*own.values()}
    before, findings = state_of(user, theirs), Findings()
    situations, chosen, succeeded = Situations(rig, caller, model, ark), operations(), set()

    for operation in chosen:
        random = Random(f"{SEED} {operation.label}")
        for case in cases_of(operation):
            ids = own | situations.ids_for(operation.path)
            for parts in requests_from(random, case, ids, ids | theirs):
                answer = send(operator if "/admin/" in case.path else caller, case, parts)
                findings.outcomes[answer.status_code] += 1
                if not answer.is_error:
                    succeeded.add(operation.label)
                for fault in faults_in(answer, case, secrets):
                    findings.add(f"{operation.label}: {fault}", f"{parts!a:.1000}\n{answer.text}")

    refused = [one.label for one in chosen if one.label not in succeeded]
    print(f"\nOf {len(chosen)} operations, {len(refused)} refused every request:", *refused, sep="\n  ")
    findings.close("API")
    assert state_of(user, theirs) == before
    assert findings.outcomes[200] > findings.outcomes.total() / 5, "too few requests got past validation"
