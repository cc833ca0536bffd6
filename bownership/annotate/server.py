"""Serves the annotation page."""

import gc
import json
import mimetypes
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from bownership.annotate.gate import HOST, Gate
from bownership.annotate.open_image import ConflictError
from bownership.annotate.secret import folder_token, usual_port
from bownership.annotate.selecting import Prompt
from bownership.annotate.workspace import Change, Workspace
from bownership.errors import BownershipError, InputError, OutputError

_MOST_BODY_BYTES = 8_000_000
_FIRST_LOOK_SECONDS = 3
# Windows takes these from its registry, where other programs change them.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_Handler = Callable[[Request], Awaitable[Response]]


def build_app(workspace: Workspace, port: int, token: str) -> Starlette:
    for ending, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)

    def folder(request: Request) -> Response:
        query = request.query_params
        if "wait" in query:
            workspace.survey.finished.wait(_FIRST_LOOK_SECONDS)
        version = int(query["version"]) if query.get("version", "").isdecimal() else 0
        return _json(workspace.survey.changes(query.get("run", ""), version))

    def photo(request: Request) -> Response:
        return Response(workspace.photo(_key(request)), media_type="image/jpeg")

    def getting(answer: Callable[[str], object]) -> Callable[[Request], Response]:
        return lambda request: _json(answer(_key(request)))

    def putting(answer: Callable[[str, Any], object], kind: type) -> _Handler:
        async def handle(request: Request) -> Response:
            return _json(await run_in_threadpool(answer, _key(request), await _body(request, kind)))

        return handle

    def refuse(request: Request, error: Exception) -> Response:
        status = 409 if isinstance(error, ConflictError) else 422
        return _json({"error": str(error)}, 507 if isinstance(error, OutputError) else status)

    routes = [
        Route("/api/about", lambda request: _json(workspace.about())),
        Route("/api/folder", folder),
        Route("/api/image", getting(workspace.open)),
        Route("/api/image", putting(workspace.change, Change), methods=["PUT"]),
        Route("/api/image/layers", getting(workspace.layers)),
        Route("/api/image/photo", photo),
        Route("/api/image/prepare", getting(lambda key: bool(workspace.prepare(key)))),
        Route("/api/image/select", putting(workspace.select, Prompt), methods=["PUT"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    middleware = [Middleware(Gate, port, token)]
    return Starlette(
        routes=routes, middleware=middleware, exception_handlers={BownershipError: refuse}
    )


def serve(workspace: Workspace, port: int | None, announce: Callable[[str], None]) -> None:
    """Run until Ctrl-C. `announce` gets the address once it can be opened."""
    token, stop = folder_token(workspace.folder), threading.Event()
    surveyor = threading.Thread(target=workspace.survey.run, args=(stop,))
    with _listen([usual_port(workspace.folder), 0] if port is None else [port]) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or replies wait 40 ms
        port = listener.getsockname()[1]
        config = uvicorn.Config(build_app(workspace, port, token), log_level="warning", ws="none")
        gc.freeze()  # or a collection of all that is imported holds up a click now and then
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


def _key(request: Request) -> str:
    return request.query_params.get("key", "")


async def _body(request: Request, kind: type) -> Any:
    if int(request.headers.get("content-length", _MOST_BODY_BYTES)) >= _MOST_BODY_BYTES:
        raise HTTPException(413)
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request is not one that the page makes ({error}).") from error


def _json(content: Any, status: int = 200) -> Response:
    # Escaped to ASCII, because a file name need not be valid Unicode.
    return Response(
        json.dumps(content, separators=(",", ":")), status, media_type="application/json"
    )
