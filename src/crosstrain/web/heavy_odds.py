"""Heavy odds are worked out in a second process. In a thread they would make every roll wait."""

import asyncio
import os
import pickle
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from crosstrain.core.errors import CrosstrainError, Refused

T = TypeVar("T")

MOST_QUESTIONS = 6  # That wait at one time, besides the GM's.
MOST_A_SEAT = 2  # A seat may be open on a phone and a laptop.
IDLE_SECONDS = 120
SIZE_BYTES = 8


class Patience(NamedTuple):
    """The seconds that a question may take: of work, and in all, with the wait for its turn."""

    working: float
    in_all: float
    excuse: str


GMS = Patience(40, 55, "These odds take too long for the table. Ask about fewer tests, or at the command line.")
PLAYERS = Patience(5, 15, "These odds take too long for the table just now. Ask about fewer tests, or try again.")
PREVIEWS = Patience(3, 3, "The odds take too long to show here just now. The test can still be rolled.")
BUSY = "The table is working out other odds, so these must wait a moment. The test can still be rolled."


class OddsProcess:
    """Answers one question at a time, in the order of their coming. Its process runs only while it is in use."""

    def __init__(self) -> None:
        self.process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._jobs: dict[asyncio.Task[bytes], tuple[str, Patience]] = {}
        self._idling: asyncio.Task[None] | None = None

    async def answer(
        self, seat: str, question: bytes, patience: Patience, gone: Callable[[], Awaitable[None]]
    ) -> bytes:
        """It is given up once the page is `gone`, or its seat asks too many, which go to the back of the line."""
        own = [job for job, asker in self._jobs.items() if asker == (seat, patience)]
        if len(own) >= MOST_A_SEAT:
            del self._jobs[own[0]]
            own[0].cancel()
        if self._is_too_busy_for(patience):
            raise Refused(BUSY)
        job = asyncio.create_task(self._in_turn(question, patience))
        self._jobs[job] = seat, patience
        watching = asyncio.ensure_future(gone())
        watching.add_done_callback(lambda _: job.cancel())
        await asyncio.wait([job])
        watching.cancel()
        self._jobs.pop(job, None)
        if job.cancelled():
            raise Refused("These odds were stopped, to make way for a later question.")
        return job.result()

    def _is_too_busy_for(self, patience: Patience) -> bool:
        """A roll waits for its own preview, and so a preview waits for nothing long."""
        if patience is PREVIEWS and any(other is not PREVIEWS for _, other in self._jobs.values()):
            return True
        return patience is not GMS and len(self._jobs) >= MOST_QUESTIONS

    async def _in_turn(self, question: bytes, patience: Patience) -> bytes:
        try:
            async with asyncio.timeout(patience.in_all), self._turn, asyncio.timeout(patience.working):
                return await self._exchange(question)
        except TimeoutError:
            raise Refused(patience.excuse) from None
        except (EOFError, ConnectionError):
            raise Refused("These odds could not be worked out. The terminal may say why.") from None

    async def _exchange(self, question: bytes) -> bytes:
        if self._idling:
            self._idling.cancel()
        if self.process is None or self.process.returncode is not None:
            pipe = asyncio.subprocess.PIPE
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
            )
        asking, answers = self.process.stdin, self.process.stdout
        assert asking and answers
        try:
            asking.write(_framed(question))
            answer = await answers.readexactly(int.from_bytes(await answers.readexactly(SIZE_BYTES)))
        except BaseException:
            await self._end()  # Nothing else stops a sum half way.
            raise
        self._idling = asyncio.create_task(self._end(IDLE_SECONDS))
        return answer

    async def _end(self, after: float = 0) -> None:
        if after:
            await asyncio.sleep(after)
        if process := self.process:
            self.process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def close(self) -> None:
        for job in (jobs := [*self._jobs, *filter(None, [self._idling])]):
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)
        await self._end()


def worked_out(question: Callable[[], T], ask: Callable[[bytes], bytes]) -> T:
    """What the question gives or raises. Pickles pass only between the server and its own process."""
    outcome: T | CrosstrainError = pickle.loads(ask(pickle.dumps(question)))
    if isinstance(outcome, CrosstrainError):
        raise outcome
    return outcome


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(SIZE_BYTES) + message


def _reply(question: bytes) -> None:
    try:
        outcome = pickle.loads(question)()
    except CrosstrainError as error:
        outcome = error
    sys.stdout.buffer.write(_framed(pickle.dumps(outcome)))
    sys.stdout.buffer.flush()


def _crash(failure: threading.ExceptHookArgs) -> None:
    threading.__excepthook__(failure)
    os._exit(1)


def _work() -> None:
    """The main thread only listens, so the process ends when the server does, even by being killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to deal with.
    if sys.platform != "win32":
        os.nice(10)
    threading.excepthook = _crash
    while size := int.from_bytes(sys.stdin.buffer.read(SIZE_BYTES)):
        threading.Thread(target=_reply, args=[sys.stdin.buffer.read(size)]).start()
    os._exit(0)


if __name__ == "__main__":
    _work()
