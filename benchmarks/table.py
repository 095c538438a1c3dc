"""The browser table on the loopback, with 50 clients on a campaign of 100,000 entries and 700 characters.

The server is a real `crosstrain serve`. The GM and 49 players each hold an event stream and, as the page's
script does, fetch their page again whenever its stamp changes. The players take turns to make 200 rolls, ten a
second. A roll's time runs from sending it until the last of the 50 has it. A first page load is the page with
its styles, script and icon, and its stream's first event. The server's peak memory is read from /proc, on Linux.
"""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from common import CROSSTRAIN, TEST, Report, large_campaign, ms
from crosstrain.web.seats import Seat, Seats

from crosstrain.campaign.campaign import Campaign

CLIENTS = 50
ROLLS = 200
PAUSE = 0.1
SETTLE = 0.03  # As in table.js.
ASSETS = ("/static/table.css", "/static/table.js", "/static/icon.svg")


class Client:
    def __init__(self, url: str, seat: Seat) -> None:
        headers = {"Cookie": f"seat={seat.token}", "Origin": url}
        self.http = httpx.AsyncClient(base_url=f"{url}/s/{seat.id}/", headers=headers, trust_env=False, timeout=30)
        self.url = url
        self.events: asyncio.Queue[tuple[float, str]] = asyncio.Queue()

    async def listen(self, tasks: asyncio.TaskGroup) -> None:
        stamp = None
        async with self.http.stream("GET", "events") as stream:
            async for line in stream.aiter_lines():
                if line.startswith('data: {"order"'):
                    self.events.put_nowait((time.perf_counter(), line))
                    if stamp not in (None, stamp := json.loads(line[5:])["stamp"]):
                        tasks.create_task(self.refresh())

    async def refresh(self) -> None:
        await asyncio.sleep(SETTLE)
        (await self.http.get("table")).raise_for_status()

    async def page_bytes(self) -> int:
        responses = [await self.http.get(path) for path in ("table", *(self.url + asset for asset in ASSETS))]
        async with self.http.stream("GET", "events") as stream:
            first = await anext(stream.aiter_lines())
        return sum(len(response.raise_for_status().content) for response in responses) + len(first.encode())


async def play(url: str, seats: list[Seat]) -> tuple[list[float], list[int]]:
    clients = [Client(url, seat) for seat in seats]
    times = []
    async with asyncio.TaskGroup() as tasks:
        listening = [tasks.create_task(client.listen(tasks)) for client in clients]
        for client in clients:
            await client.events.get()
        for number in range(ROLLS):
            await asyncio.sleep(PAUSE)
            roller, reason = clients[1 + number % (CLIENTS - 1)], f"roll{number}x"
            start = time.perf_counter()
            fields = {"test": [f"{TEST} +0 {reason}"]}
            (await roller.http.post("do/roll", json=fields, headers={"Idempotency-Key": reason})).raise_for_status()
            arrivals = [await client.events.get() for client in clients]
            assert all(reason in line for _, line in arrivals)
            times.append(max(arrived for arrived, _ in arrivals) - start)
        for task in listening:
            task.cancel()
    return times, [await client.page_bytes() for client in clients[:2]]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        large_campaign(path := Path(folder, "large.crosstrain"))
        with Campaign.open(path) as campaign:
            seats = Seats(campaign.store)
            taken = seats.ensure("gm") + seats.ensure("player", *(f"Hand {number}" for number in range(1, CLIENTS)))
        command = [CROSSTRAIN, "serve", "--campaign", str(path), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(found[0] for line in server.stdout if (found := re.search(r"http://[0-9.:]+", line)))
                times, (gm_page, player_page) = asyncio.run(play(url, taken))
                peak = int(re.search(r"VmHWM:\s*([0-9]+)", Path(f"/proc/{server.pid}/status").read_text())[1])
            finally:
                server.terminate()
    report = Report()
    slow = statistics.quantiles(times, n=20)[-1]
    report.at_most(
        "A roll reaches all 50, 95th percentile", slow * 1000, 100, "ms", f"median {ms(statistics.median(times))}"
    )
    report.at_most("A player's first page load", player_page / 1000, 150, "kB")
    report.at_most("The GM's first page load", gm_page / 1000, 150, "kB")
    report.at_most("The server's peak memory", peak * 1024 / 1e6, 100, "MB")
    return report.missed


if __name__ == "__main__":
    sys.exit(main())
