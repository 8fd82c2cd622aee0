"""The web console's page and files. They need no key, and hold nothing of a user's."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from shotcaller.domain.problems import Problem
from shotcaller.services.access import Oidc
from shotcaller_functions.http.injected import Api

router = APIRouter(include_in_schema=False)

_ROOT = Path(__file__).parents[2] / "console"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}
# One host, by HTTPS or on loopback: the issuer's text must add no wildcard or rule to the policy.
_TOKEN_ORIGIN = re.compile(
    r"((?:https://[A-Za-z0-9.-]+|http://(?:localhost|127\.0\.0\.1))(?::[0-9]+)?)(?:/|$)"
)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}


@dataclass(frozen=True, slots=True)
class _Site:
    """Files are addressed under a digest of them all, so a browser may keep them and never mixes versions."""

    page: str
    files: dict[str, bytes]
    version: str


@router.get("/")
def page(request: Request, deps: Api) -> Response:
    # On AWS `/live` and `/live/` both arrive as `/`, and only under the second do relative addresses work.
    asked = request.scope.get("aws.event", {}).get("requestContext", {}).get("path", "/")
    if not asked.endswith("/"):
        query = request.url.query and f"?{request.url.query}"
        return RedirectResponse(f"./{quote(asked.rpartition('/')[2])}/{query}")
    # In a checkout, an edit shows at the next reload.
    _site.cache_clear()
    policy = _policy(bucket=_origin(deps.files.link("any", "any")), issuer=_issuer_origins(deps.access.oidc))
    return HTMLResponse(
        _site().page, headers=_HEADERS | {"Cache-Control": "no-cache", "Content-Security-Policy": policy}
    )


@router.get("/console/{version}/{name:path}")
def file(version: str, name: str) -> Response:
    site = _site()
    if version != site.version or name not in site.files:
        raise Problem("request.no_route")
    return Response(
        site.files[name],
        media_type=_TYPES[Path(name).suffix],
        headers=_HEADERS | {"Cache-Control": "public, max-age=31536000, immutable"},
    )


@cache
def _site() -> _Site:
    paths = (path for path in sorted(_ROOT.rglob("*")) if path.suffix in _TYPES)
    files = {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in paths}
    version = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    html = files.pop("index.html").decode().replace("{version}", version)
    styles = b"\n".join(files.pop(name) for name in list(files) if name.startswith("styles/"))
    return _Site(html, files | {"styles.css": styles}, version)


def _policy(*, bucket: str, issuer: str) -> str:
    rules = {
        "default-src": "'none'",
        "script-src": "'self'",
        "style-src": "'self'",
        "img-src": f"'self' blob: {bucket}",
        "media-src": f"blob: {bucket}",
        "connect-src": f"'self' {bucket} {issuer}".strip(),
        "base-uri": "'none'",
        "form-action": "'none'",
        "frame-ancestors": "'none'",
        # With no policy allowed, the browser refuses to parse any string as markup.
        "require-trusted-types-for": "'script'",
        "trusted-types": "'none'",
    }
    return "; ".join(f"{name} {sources}" for name, sources in rules.items())


def _issuer_origins(oidc: Oidc | None) -> str:
    """Cognito, for one, issues its tokens on another origin than its own."""
    if oidc is None:
        return ""
    tokens = _TOKEN_ORIGIN.match(oidc.identities.token_endpoint())
    return " ".join(sorted({_origin(oidc.issuer), *(tokens.groups() if tokens else ())}))


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"
