"""Lets in the user who started the server, and no other user or site."""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
}


class Gate:
    """The page's own files are open to all. Photos, labels and names need the token."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = scope["type"] != "lifespan" and self._objection(Request(scope))
        app = JSONResponse({"error": objection}, 403) if objection else self._app
        await app(scope, receive, with_headers)

    def _objection(self, request: Request) -> str | None:
        host, path = request.headers.get("host"), request.scope["path"]
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (
            host not in self._hosts
            or request.headers.get("origin", f"http://{host}") != f"http://{host}"
            or (from_elsewhere and path != "/")
        ):
            return "Only the annotation page itself may ask."
        given = request.query_params.get("token", "").encode(errors="replace")
        if path.startswith("/api") and not hmac.compare_digest(given, self._token):
            return "Open the whole address that bownership annotate printed."
        return None
