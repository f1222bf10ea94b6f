"""Kombu's in-memory broker, woken by each message instead of polling for it."""

import threading
from queue import Empty
from typing import Any

from kombu.transport import memory

_arrived = threading.Event()
_LONGEST_WAIT = 0.5


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        super()._put(queue, message, **kwargs)
        _arrived.set()


class Transport(memory.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        _arrived.clear()
        try:
            self.cycle.get(self._deliver, timeout=timeout)  # type: ignore[attr-defined]
        except Empty:
            if not _arrived.wait(min(timeout or _LONGEST_WAIT, _LONGEST_WAIT)):
                raise TimeoutError from None
