"""The audit of credits, for operators."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from shotcaller.domain.language import Language
from shotcaller.services.audit import Audit, audit_page, audit_user
from shotcaller.services.sign_ins import account_of
from shotcaller_functions.http.injected import Api, Cursor, require_operator
from shotcaller_functions.http.language import Accepted
from shotcaller_functions.http.views.accounts import BalanceView
from shotcaller_functions.http.views.base import View

router = APIRouter(prefix="/admin", dependencies=[Depends(require_operator)])

_FINDINGS_LISTED = 20


class FindingView(View):
    code: str
    message: str


class AuditView(View):
    user_id: str
    ok: bool
    entries: int
    holds: int
    credits: BalanceView
    findings: list[FindingView]
    more_findings: int


class AuditPage(View):
    ok: bool
    accounts: list[AuditView]
    next_cursor: str | None


@router.get("/audit")
def audit_all(
    deps: Api, language: Accepted, limit: Annotated[int, Query(ge=1, le=100)] = 25, cursor: Cursor = None
) -> AuditPage:
    page = audit_page(deps, limit, cursor)
    accounts = [_view(audit, language) for audit in page.items]
    return AuditPage(ok=all(one.ok for one in accounts), accounts=accounts, next_cursor=page.next_cursor)


@router.get("/users/{user_id}/audit")
def audit_one(deps: Api, language: Accepted, user_id: str) -> AuditView:
    return _view(audit_user(deps, account_of(deps, user_id).id), language)


def _view(audit: Audit, language: Language) -> AuditView:
    listed = audit.findings[:_FINDINGS_LISTED]
    return AuditView(
        user_id=audit.user_id,
        ok=not audit.findings,
        entries=audit.entries,
        holds=audit.holds,
        credits=BalanceView.model_validate(audit.credits),
        findings=[FindingView(code=one.code, message=one.worded(language)) for one in listed],
        more_findings=len(audit.findings) - len(listed),
    )
