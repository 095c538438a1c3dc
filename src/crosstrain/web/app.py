"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from importlib.resources import files
from typing import TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crosstrain.campaign.permissions import Forbidden, permit
from crosstrain.campaign.store.database import RESTORE
from crosstrain.core.errors import CrosstrainError
from crosstrain.core.overlay import packaged
from crosstrain.web import fields, guard, mastery, pages  # noqa: F401
from crosstrain.web.actions import ACTIONS, calls, campaign, perform, rolls, roster  # noqa: F401
from crosstrain.web.feed import Feed
from crosstrain.web.forms import Fields, Form
from crosstrain.web.markup import render
from crosstrain.web.site import Denied, Site, Visit

T = TypeVar("T")

COOKIE = "seat"
A_YEAR = 365 * 24 * 3600
MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
STATIC = {
    each.name: MEDIA_TYPES.get(each.name.rpartition(".")[2]) for each in (files(__package__) / "static").iterdir()
}


def _link(request: Request) -> tuple[str, str]:
    return request.path_params.get("seat", ""), request.cookies.get(COOKIE, "")


async def _visiting(
    request: Request, work: Callable[[Visit], T], link: tuple[str, str] | None = None, changing: bool = False
) -> T:
    """Does `work` as the request's seat, on a thread, since SQLite may wait."""
    site: Site = request.app.state.site
    address = request.client.host if request.client else ""

    def visit() -> T:
        with site.changing if changing else nullcontext(), site.visit(*(link or _link(request)), address) as visit:
            return work(visit)

    return await asyncio.to_thread(visit)


async def front_door(_: Request) -> Response:
    raise Denied(403, "Open your own link to sit down. The GM's is in the terminal, and the GM has the players'.")


async def join(request: Request) -> Response:
    """Moves the token from the address to a cookie, so that no referrer or shared screen shows it."""
    seat_id, _, token = request.path_params["key"].partition(".")
    seat = await _visiting(request, lambda visit: visit.seat, (seat_id, token))
    response = RedirectResponse(f"/s/{seat.id}/table", status_code=303)
    # Scoped to the seat, so that one browser can hold the GM's and a player's at once.
    response.set_cookie(COOKIE, token, path=f"/s/{seat.id}/", max_age=A_YEAR, httponly=True, samesite="lax")
    return response


async def static(request: Request) -> Response:
    if (name := request.path_params["name"]) not in STATIC:
        raise Denied(404, "There is no such file.")
    return Response(packaged("crosstrain.web", f"static/{name}"), media_type=STATIC[name])


async def events(request: Request) -> Response:
    feed: Feed = request.app.state.feed
    seat = await _visiting(request, lambda visit: visit.seat)
    return StreamingResponse(feed.stream(seat.id), media_type="text/event-stream")


async def download(request: Request) -> Response:
    name = request.path_params["name"]
    media_type, body = await _visiting(request, lambda visit: campaign.download(visit, name, _query(request)))
    return Response(body, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


async def page(request: Request) -> Response:
    name = request.path_params["name"]
    return HTMLResponse(await _visiting(request, lambda visit: pages.draw(visit, name, _query(request))))


async def act(request: Request) -> Response:
    if (asked := ACTIONS.get(request.path_params["name"])) is None:
        raise Denied(404, "There is no such action.")
    if uploading := asked.effect == "upload":
        await _visiting(request, lambda visit: permit(visit.table, ["gm"]))
    form = await _form(request, guard.LARGEST_UPLOAD if uploading else guard.LARGEST_REQUEST)
    once, changing = request.headers.get("idempotency-key", ""), asked.effect != "question"
    reply = await _visiting(request, lambda visit: perform(visit, asked, form, once), changing=changing)
    if changing:
        request.app.state.feed.poke()
    return _json(reply)


async def restore(request: Request) -> Response:
    """Unlike any other action, it must work on a file that cannot be opened."""
    site: Site = request.app.state.site
    try:
        await _visiting(request, lambda visit: permit(visit.table, ["gm"]))
    except CrosstrainError as error:
        if not _may_restore(request, error):
            raise
    reply = await asyncio.to_thread(campaign.restore, site, await _form(request, guard.LARGEST_REQUEST))
    request.app.state.feed.poke()
    return _json(reply)


def _may_restore(request: Request, error: Exception) -> bool:
    is_damaged = isinstance(error, CrosstrainError) and error.hint == RESTORE
    return is_damaged and request.app.state.site.is_gms_link(*_link(request))


def _query(request: Request) -> Form:
    return Form({name: request.query_params.getlist(name) for name in request.query_params})


async def _form(request: Request, largest: int) -> Form:
    guard.refuse_size(request, largest)
    try:
        return Form(msgspec.json.decode(await request.body(), type=Fields))
    except (msgspec.DecodeError, UnicodeDecodeError, ClientDisconnect) as error:
        raise Denied(400, f"This request cannot be read: {error}.") from None


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def _refusal(request: Request, error: Exception) -> Response:
    match error:
        case Forbidden():
            status, cause = 403, error.cause
        case CrosstrainError():
            status, cause = (409 if error.exit_status == 1 else 422), error.cause
        case Denied():
            status, cause = error.status, str(error)
        case HTTPException():
            status, cause = error.status_code, f"{error.detail}."
        case _:
            status, cause = 500, "Something went wrong in Crosstrain, and nothing was changed. The terminal says what."
    if request.method == "POST":
        return _json({"error": cause}, status)
    if _may_restore(request, error):
        return HTMLResponse(render("damaged", cause=cause, backups=pages.backups(request.app.state.site)), status)
    # Only a seat that was let in gets as far as the game's refusals, so only it has a table to go back to.
    return HTMLResponse(render("refusal", cause=cause, seated=status in (409, 422)), status)


def _guarded(app: ASGIApp, site: Site) -> ASGIApp:
    """Outside all else, so that every response has the headers."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(guard.HEADERS)
            await send(message)

        answer = app
        if scope["type"] == "http":
            request = Request(scope)
            host, origin = request.headers.get("host", ""), request.headers.get("origin")
            try:
                guard.refuse_strangers(host, origin, request.method, site.lan_url is not None)
            except Denied as denied:
                answer = _refusal(request, denied)
        await answer(scope, receive, with_headers)

    return guarded


def create_app(site: Site, feed: Feed) -> ASGIApp:
    @asynccontextmanager
    async def feeding(_: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(feed.run())
        yield
        feed.close()
        await task

    routes = [
        Route("/", front_door),
        Route("/join/{key}", join),
        Route("/static/{name}", static),
        Route("/s/{seat}/events", events),
        Route("/s/{seat}/save/{name}", download),
        Route("/s/{seat}/do/restore", restore, methods=["POST"]),
        Route("/s/{seat}/do/{name}", act, methods=["POST"]),
        Route("/s/{seat}/{name}", page),
    ]
    refused = dict.fromkeys((CrosstrainError, Denied, HTTPException, Exception), _refusal)
    app = Starlette(routes=routes, exception_handlers=refused, lifespan=feeding)
    app.state.site, app.state.feed = site, feed
    return _guarded(app, site)
