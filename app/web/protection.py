"""Headers on every response, and the refusal of posts from other sites."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Plotly writes inline styles. Scripts come from our own files only.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    # Not no-referrer, under which browsers send "Origin: null" with our own forms.
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-robots-tag", b"noindex"),
]


class Protection:
    def __init__(self, app: ASGIApp, base_url: str) -> None:
        self._app = app
        self._base_url = base_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = [*message["headers"], *_HEADERS]
                if not any(name == b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"no-store"))
                message["headers"] = headers
            await send(message)

        app = self._app
        changes = scope["type"] == "http" and scope["method"] not in ("GET", "HEAD")
        if changes and self._cross_site(Headers(scope=scope)):
            app = PlainTextResponse("This form was sent from another site, so it was refused.", 403)
        await app(scope, receive, send_protected)

    def _cross_site(self, headers: Headers) -> bool:
        if site := headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        # Over plain HTTP browsers send Origin alone. A client that sends neither is no browser.
        origin = headers.get("origin")
        ours = (f"http://{headers.get('host')}", f"https://{headers.get('host')}", self._base_url)
        return origin is not None and origin not in ours
