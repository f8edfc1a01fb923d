"""The app's addresses, and serving them on loopback."""

import socket
from collections.abc import Mapping
from functools import partial
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.review import (
    collection,
    collections,
    decisions,
    downloads,
    entities,
    overview,
    search,
    sparql,
)
from ontocrawl.review.context import Ask, Context, Handler, NotFoundError
from ontocrawl.review.guard import Guard
from ontocrawl.workspace.curation.workspace import Workspace

_PORTAL = "/portals/{portal}"
_ROUTES: list[tuple[str, str, Handler]] = [
    ("GET", "/", overview.show_workspace),
    ("GET", _PORTAL + "/", overview.show_portal),
    ("GET", _PORTAL + "/changes", overview.show_changes),
    ("GET", _PORTAL + "/tree", overview.show_tree),
    ("GET", _PORTAL + "/collections", collections.show_all),
    ("GET", _PORTAL + "/collections/{id:path}", collection.show),
    ("POST", _PORTAL + "/collections/{id}/changes", collection.save),
    ("POST", _PORTAL + "/collections/{id:path}", collections.decide),
    ("GET", _PORTAL + "/entities", entities.show_entities),
    ("POST", _PORTAL + "/entities", entities.judge_entities),
    ("GET", _PORTAL + "/duplicates", entities.show_duplicates),
    ("GET", _PORTAL + "/statements", entities.show_statements),
    ("POST", _PORTAL + "/statements", entities.judge_statements),
    ("GET", _PORTAL + "/entity", entities.show_entity),
    ("POST", _PORTAL + "/entity", entities.edit_entity),
    ("GET", _PORTAL + "/names", entities.complete_name),
    ("GET", "/decisions", decisions.show),
    ("POST", "/undo", decisions.undo),
    ("GET", "/lessons.toml", decisions.save),
    ("POST", "/lessons.toml", decisions.load),
    ("GET", "/downloads", downloads.show),
    ("GET", "/graph.{extension}", downloads.send_graph),
    ("GET POST", "/sparql", sparql.answer),
    ("GET POST", "/search", search.show),
]
_ASSETS = {"review.css": "text/css", "review.js": "text/javascript", "icon.svg": "image/svg+xml"}


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}; try --port 0") from None


def serve(workspace: Workspace, settings: Mapping[str, str], listener: socket.socket) -> None:
    """Serve the app until it is stopped. `settings` are Scrapy's, for the searches it starts."""
    context = Context(workspace, settings)
    routes = [
        Route(path, partial(_respond, context, handler), methods=methods.split())
        for methods, path, handler in _ROUTES
    ]
    routes += [Route(f"/{name}", partial(_asset, name)) for name in _ASSETS]
    routes.append(Route("/{rest:path}", partial(_respond, context, _not_found)))
    app = Starlette(routes=routes, middleware=[Middleware(Guard)])
    config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_graceful_shutdown=1)
    try:
        uvicorn.Server(config).run([listener])
    finally:
        context.close()


async def _respond(context: Context, handler: Handler, request: Request) -> Response:
    body = await request.body()
    async with request.form() as form:
        return await run_in_threadpool(_handle, handler, Ask(context, request, form, body))


def _handle(handler: Handler, ask: Ask) -> Response:
    with ask.context.lock:
        try:
            return handler(ask)
        except OntocrawlError as error:
            is_input = isinstance(error, InputError)
            return ask.refuse(
                str(error), 404 if isinstance(error, NotFoundError) else 400 if is_input else 409
            )


def _not_found(_: Ask) -> Response:
    raise NotFoundError("there is no such page")


def _asset(name: str, _: Request) -> Response:
    content = (files(__package__) / "static" / name).read_bytes()
    return Response(content, media_type=_ASSETS[name])
