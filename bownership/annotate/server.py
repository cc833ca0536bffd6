"""Serves the annotation page to the user who started it, and to no other user or site."""

import hmac
import json
import mimetypes
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from bownership.annotate.draft import Marks
from bownership.annotate.secret import folder_token, usual_port
from bownership.annotate.workspace import ConflictError, Workspace
from bownership.errors import BownershipError, InputError

HOST = "127.0.0.1"
_MOST_BODY_BYTES = 8_000_000
_FIRST_LOOK_SECONDS = 3
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
}
# Windows takes these from its registry, where other programs change them.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def build_app(workspace: Workspace, port: int, token: str) -> Starlette:
    """The page's own files are open to all. Photos, labels and names need the token."""
    for ending, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def guard(
        request: Request, respond: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        host = request.headers.get("host")
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (
            host not in hosts
            or request.headers.get("origin", f"http://{host}") != f"http://{host}"
            or (from_elsewhere and request.url.path != "/")
        ):
            return _json({"error": "Only the annotation page itself may ask."}, 403)
        given = request.query_params.get("token", "").encode(errors="replace")
        if request.scope["path"].startswith("/api") and not hmac.compare_digest(
            given, token.encode()
        ):
            return _json({"error": "Open the whole address that bownership annotate printed."}, 403)
        response = await respond(request)
        response.headers.update(_HEADERS)
        return response

    def index_in(request: Request) -> int:
        index: int = request.path_params["index"]
        if (
            request.query_params.get("listing", workspace.listing_digest)
            != workspace.listing_digest
        ):
            raise ConflictError("The folder's images have changed since this page was opened.")
        if index >= len(workspace.samples):
            raise HTTPException(404)
        return index

    def folder(request: Request) -> Response:
        if "wait" in request.query_params:
            workspace.surveyed.wait(_FIRST_LOOK_SECONDS)
        return _json(workspace.listing())

    def image(request: Request) -> Response:
        return _json(workspace.open(index_in(request)))

    def photo(request: Request) -> Response:
        return Response(workspace.photo(index_in(request)), media_type="image/jpeg")

    async def change(request: Request) -> Response:
        body = await _body(request, revision=str, status=list, side=list)
        marks = Marks(body["status"], body["side"], body.get("scene"))
        return _json(
            await run_in_threadpool(workspace.change, index_in(request), body["revision"], marks)
        )

    async def set_aside(request: Request) -> Response:
        body = await _body(request, revision=str)
        await run_in_threadpool(workspace.set_aside, index_in(request), body["revision"])
        return _json({})

    def refuse(request: Request, error: Exception) -> Response:
        return _json({"error": str(error)}, 409 if isinstance(error, ConflictError) else 422)

    routes = [
        Route("/api/folder", folder),
        Route("/api/images/{index:int}", image),
        Route("/api/images/{index:int}", change, methods=["PUT"]),
        Route("/api/images/{index:int}/photo", photo),
        Route("/api/images/{index:int}/set-aside", set_aside, methods=["PUT"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    middleware = [Middleware(BaseHTTPMiddleware, dispatch=guard)]
    return Starlette(
        routes=routes, middleware=middleware, exception_handlers={BownershipError: refuse}
    )


def serve(workspace: Workspace, port: int | None, announce: Callable[[str], None]) -> None:
    """Run until Ctrl-C. `announce` gets the address once it can be opened."""
    token, stop = folder_token(workspace.folder), threading.Event()
    surveyor = threading.Thread(target=workspace.survey, args=(stop,))
    with _listen([usual_port(workspace.folder), 0] if port is None else [port]) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or replies wait 40 ms
        port = listener.getsockname()[1]
        config = uvicorn.Config(build_app(workspace, port, token), log_level="warning", ws="none")
        surveyor.start()
        try:
            announce(f"http://{HOST}:{port}/?token={token}")
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            pass
        finally:
            stop.set()
            surveyor.join()


def _listen(ports: list[int]) -> socket.socket:
    for port in ports:
        with suppress(OSError):
            return socket.create_server((HOST, port))
    raise InputError(f"port {ports[0]} cannot be used; choose another with `port=`")


async def _body(request: Request, **fields: type) -> dict[str, Any]:
    if int(request.headers.get("content-length", _MOST_BODY_BYTES)) >= _MOST_BODY_BYTES:
        raise HTTPException(413)
    try:
        body = await request.json()
    except ValueError, RecursionError:
        body = None
    if not isinstance(body, dict) or not all(isinstance(body.get(n), k) for n, k in fields.items()):
        raise InputError(f"the request must be a JSON object with {', '.join(fields)}")
    return body


def _json(content: Any, status: int = 200) -> Response:
    # Escaped to ASCII, because a file name need not be valid Unicode.
    return Response(
        json.dumps(content, separators=(",", ":")), status, media_type="application/json"
    )
