"""What every request must pass, and every response carries."""

import ipaddress
import socket
from contextlib import suppress

from starlette.requests import Request

from crosstrain.web.site import Denied

LARGEST_REQUEST = 64_000
LARGEST_UPLOAD = 28_000_000  # The largest file, once it is in base64.

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # With no-referrer, a form would send "Origin: null".
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refuse_strangers(host: str, origin: str | None, method: str, lan: bool) -> None:
    """A foreign Host is another site's name pointed at us; a foreign Origin is another site's page."""
    if not _is_ours(host, lan):
        raise Denied(421, "The table does not answer to that name. Use the address that it printed.")
    if origin != f"http://{host}" and (origin is not None or method != "GET"):
        raise Denied(403, "Only the table's own pages can act on it.")


def _is_ours(host: str, lan: bool) -> bool:
    name = host.lower().partition(":")[0]
    with suppress(ValueError):
        return ipaddress.IPv4Address(name).is_loopback or lan
    own = socket.gethostname().lower()
    return name == "localhost" or (lan and name in (own, f"{own}.local"))


def refuse_size(request: Request, largest: int) -> None:
    """Before any of the body is read."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise Denied(411, "A request must state its length.")
    if int(length) > largest:
        raise Denied(413, f"This request is limited to {largest // 1000:,} kB.")
