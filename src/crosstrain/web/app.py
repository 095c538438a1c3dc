"""The routes."""

import asyncio
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import Any, TypeVar

from litestar import Litestar, MediaType, Request, Response, get, post
from litestar.datastructures import Cookie, MutableScopeHeaders
from litestar.exceptions import HTTPException
from litestar.params import FromPath
from litestar.response import Redirect, Stream
from litestar.types import Message, Scope

from crosstrain.core.errors import CrosstrainError
from crosstrain.core.overlay import packaged
from crosstrain.web import guard, pages
from crosstrain.web.actions import ACTIONS, perform
from crosstrain.web.downloads import DOWNLOADS
from crosstrain.web.feed import Feed
from crosstrain.web.forms import Form, Reply
from crosstrain.web.rendering import render
from crosstrain.web.site import Denied, Site, Visit

T = TypeVar("T")
AnyRequest = Request[Any, Any, Any]

COOKIE = "seat"
A_YEAR = 365 * 24 * 3600
STATIC = {"table.css": "text/css", "table.js": "text/javascript", "icon.svg": "image/svg+xml"}


async def _visiting(
    request: AnyRequest, work: Callable[[Visit], T], token: str | None = None, seat_id: str = "", changing: bool = False
) -> T:
    """Does `work` as the request's seat, on a thread, since SQLite may wait."""
    site: Site = request.app.state.site
    address = request.client.host if request.client else ""

    def visit() -> T:
        held = request.cookies.get(COOKIE, "") if token is None else token
        with (
            site.changing if changing else nullcontext(),
            site.visit(seat_id or request.path_params["seat"], held, address) as visit,
        ):
            return work(visit)

    return await asyncio.to_thread(visit)


@get("/")
async def front_door() -> None:
    raise Denied(403, "Open your own link to sit down. The GM's is in the terminal, and the GM has the players'.")


@get("/join/{key:str}")
async def join(request: AnyRequest, key: FromPath[str]) -> Redirect:
    """Moves the token from the address to a cookie, so that no referrer or shared screen shows it."""
    seat_id, _, token = key.partition(".")
    seat = await _visiting(request, lambda visit: visit.seat, token, seat_id or "?")
    # Scoped to the seat, so that one browser can hold the GM's and a player's at once.
    cookie = Cookie(key=COOKIE, value=token, path=f"/s/{seat.id}/", max_age=A_YEAR, httponly=True, samesite="lax")
    return Redirect(seat.home, status_code=303, cookies=[cookie])


@get("/static/{name:str}")
async def static(name: FromPath[str]) -> Response[str]:
    if name not in STATIC:
        raise Denied(404, "There is no such file.")
    return Response(packaged("crosstrain.web", f"static/{name}"), media_type=STATIC[name])


@get("/s/{seat:str}/events")
async def events(request: AnyRequest) -> Stream:
    feed: Feed = request.app.state.feed
    return Stream(feed.stream(await _visiting(request, lambda visit: visit.seat)), media_type="text/event-stream")


@get("/s/{seat:str}/save/{name:str}")
async def download(request: AnyRequest, name: FromPath[str]) -> Response[bytes]:
    def content(visit: Visit) -> bytes:
        if not visit.is_gm or name not in DOWNLOADS:
            raise Denied(404, "There is no such file.")
        return DOWNLOADS[name][1](visit)

    body = await _visiting(request, content)
    return Response(
        body, media_type=DOWNLOADS[name][0], headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


@get("/s/{seat:str}/{name:str}", media_type=MediaType.HTML)
async def page(request: AnyRequest, name: FromPath[str]) -> str:
    query = Form(request.query_params.dict())
    return await _visiting(request, lambda visit: pages.draw(visit, name, query))


@post("/s/{seat:str}/do/{name:str}", status_code=200, request_max_body_size=guard.LARGEST_UPLOAD)
async def act(request: AnyRequest, name: FromPath[str]) -> Reply:
    if (asked := ACTIONS.get(name)) is None:
        raise Denied(404, "There is no such action.")
    uploading = asked.effect == "upload" and await _visiting(request, lambda visit: visit.is_gm)
    guard.refuse_size(request, guard.LARGEST_UPLOAD if uploading else guard.LARGEST_REQUEST)
    body, once, changing = await request.body(), request.headers.get("idempotency-key", ""), asked.effect != "question"
    reply = await _visiting(request, lambda visit: perform(visit, asked, Form.decode(body), once), changing=changing)
    if changing:
        request.app.state.feed.poke()
    return reply


def _refusal(request: AnyRequest, error: Exception) -> Response[Any]:
    match error:
        case CrosstrainError():
            status, cause = (409 if error.exit_status == 1 else 422), error.cause
        case Denied():
            status, cause = error.status, str(error)
        case HTTPException():
            status, cause = error.status_code, f"{error.detail}."
        case _:
            traceback.print_exception(error)
            status, cause = 500, "Something went wrong in Crosstrain, and nothing was changed. The terminal says what."
    if request.method == "POST":
        return Response({"error": cause}, status_code=status)
    # Only a seat that was let in gets as far as the game's refusals, so only it has a table to go back to.
    html = render("refusal", cause=cause, seated=isinstance(error, CrosstrainError))
    return Response(html, status_code=status, media_type=MediaType.HTML)


async def _check_source(request: AnyRequest) -> None:
    lan = request.app.state.site.lan_url is not None
    guard.refuse_strangers(request.headers.get("host", ""), request.headers.get("origin"), request.method, lan)


async def _add_headers(message: Message, scope: Scope) -> None:
    if message["type"] == "http.response.start":
        MutableScopeHeaders.from_message(message).update(guard.HEADERS)


def create_app(site: Site) -> Litestar:
    feed = Feed(site)

    @asynccontextmanager
    async def feeding(_: Litestar) -> AsyncIterator[None]:
        task = asyncio.create_task(feed.run())
        yield
        feed.close()
        await task

    app = Litestar(
        [front_door, join, static, events, download, page, act],
        before_request=_check_source,
        before_send=[_add_headers],
        exception_handlers={Exception: _refusal},
        lifespan=[feeding],
        openapi_config=None,
        logging_config=None,  # Its log would hold addresses, and a link's has the token in it.
    )
    app.state.site, app.state.feed = site, feed
    return app
