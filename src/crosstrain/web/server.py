"""Listening, and stopping."""

import asyncio
import errno
import ipaddress
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from types import FrameType
from typing import Self

import ifaddr
import uvicorn

from crosstrain.core.errors import Refused
from crosstrain.core.request import Hint
from crosstrain.game import DEFAULT
from crosstrain.library.table import create_campaign, open_campaign
from crosstrain.web.app import create_app
from crosstrain.web.feed import Feed
from crosstrain.web.site import Site, link_of

LOOPBACK = "127.0.0.1"
SECONDS_TO_STOP = 1


class Server(uvicorn.Server):
    """The table of the campaign at `path`. With none, that of the `demo` rules' sample, or else a lobby."""

    def __init__(
        self, folder: Path, path: Path | None, *, port: int, lan: bool = False, demo: str | None = None
    ) -> None:
        with ExitStack() as held:
            self._socket = held.enter_context(_listen("" if lan else LOOPBACK, port))
            port = self._socket.getsockname()[1]
            self.site = Site(path or Path(), folder, lan_url=f"http://{_lan_address()}:{port}" if lan else None)
            if path is None:
                scratch = held.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
                self.site.path = Path(scratch, "Sample campaign.crosstrain")
                self.site.scratch = "demo" if demo else "lobby"
                create_campaign(self.site.path, demo or DEFAULT, demo=bool(demo)).close()
            with open_campaign(self.site.path) as table:
                seat = table.link("gm")
            self.site.gms_link = seat.id, seat.token
            self.url = f"http://{LOOPBACK}:{port}"
            self.gm_url = self.url + link_of(seat)
            self._feed = Feed(self.site)
            self._held = held.pop_all()
        # No access log: it would hold the links' tokens.
        settings = uvicorn.Config(
            create_app(self.site, self._feed),
            access_log=False,
            log_level="error",
            ws="none",
            proxy_headers=False,
            server_header=False,
        )
        super().__init__(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def greeting(self) -> Iterator[str]:
        yield {
            "demo": "A sample campaign is on the table. It is thrown away at the end, unless you keep it on the page.",
            "lobby": "There is no campaign in this folder yet; the page will start one.",
            None: f"{self.site.path} is on the table.",
        }[self.site.scratch]
        yield f"The GM's link, which is for you alone: {self.gm_url}"
        if self.site.lan_url:
            yield f"--lan opens {self.site.lan_url} to this network, unencrypted; a device needs a link to get in."
        else:
            yield "Only this computer can reach it. To let phones in, start again with --lan."
        yield "Ctrl-C stops it."

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        super().run([self._socket])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """A second Ctrl-C would make uvicorn skip the clearing up, and print tracebacks instead."""
        if not self.should_exit:
            super().handle_exit(sig, frame)

    def _hang_up(self) -> None:
        """On phones that fell asleep in the middle of a request, and would be waited for."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._feed.close()
        asyncio.get_running_loop().call_later(SECONDS_TO_STOP, self._hang_up)
        await super().shutdown(sockets)
        self._held.close()  # uvicorn goes on to raise the signal again, and SIGTERM leaves no time after that.


def _listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        why = "another program is using it" if busy else os.strerror(error.errno or 0).lower()
        hint = Hint("Choose another", options={"port": "N"})
        raise Refused(f"Port {port} cannot be opened: {why}.", hint=hint) from None
    # Inherited by each connection. asyncio sets it only on sockets that it made, and a reply would wait 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _lan_address() -> str:
    """This computer's address as phones would know it: a home network's before a container bridge's or a VPN's."""
    found = [
        ipaddress.IPv4Address(ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    usable = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    if not usable:
        raise Refused("This computer is on no network that phones could join.")
    return min(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
