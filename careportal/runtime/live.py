"""Carries "this family changed" to open websockets. Losing a hint only delays a page until its next refetch."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from functools import cache
from typing import Any

from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.dispatch import receiver

from families.live import family_changed

logger = logging.getLogger(__name__)

#: One text changes a family several times in a few milliseconds, and one hint covers them all.
GATHER_SECONDS = 0.05
_waiting: set[int] = set()


class EmbeddedLayer(InMemoryChannelLayer):
    """Remembers the server's event loop, which a worker thread must use to wake it."""

    loop: asyncio.AbstractEventLoop | None = None

    async def new_channel(self, prefix: str = "specific.") -> str:
        self.loop = asyncio.get_running_loop()
        return str(await super().new_channel(prefix))


def group_of(family_id: int) -> str:
    return f"family.{family_id}"


@receiver(family_changed)
def push(family_id: int, **_: Any) -> None:
    layer = get_channel_layer()
    loop = layer.loop if isinstance(layer, EmbeddedLayer) else _publishing_loop()
    if loop and loop.is_running() and family_id not in _waiting:
        _waiting.add(family_id)
        asyncio.run_coroutine_threadsafe(_send(layer, family_id), loop).add_done_callback(_log_failure)


async def _send(layer: Any, family_id: int) -> None:
    try:
        await asyncio.sleep(GATHER_SECONDS)
    finally:
        _waiting.discard(family_id)
    await layer.group_send(group_of(family_id), {"type": "family.changed", "family": family_id})


@cache
def _publishing_loop() -> asyncio.AbstractEventLoop:
    """One loop keeps one connection to Redis, and keeps Redis off the caller's path."""
    loop, started = asyncio.new_event_loop(), threading.Event()
    loop.call_soon(started.set)
    threading.Thread(target=loop.run_forever, name="live", daemon=True).start()
    started.wait()
    return loop


def _log_failure(sent: Future[None]) -> None:
    if not sent.cancelled() and (error := sent.exception()):
        logger.warning("Could not push a live hint (%s)", type(error).__name__)
