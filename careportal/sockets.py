"""The websocket that keeps pages live. It says only which family changed."""

from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer

from careportal.runtime.live import group_of

REVOKED = 4403


class LiveConsumer(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        families = await self._families() if self.scope["user"].is_authenticated else []
        if not families:
            return await self.close()
        self.groups = [group_of(family_id) for family_id in families]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        return await self.accept()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Pages have nothing to say here."""

    async def family_changed(self, hint: dict[str, Any]) -> None:
        # The user was resolved once, at connect, and may have been signed out or removed since.
        if await self._families(family_id=hint["family"]):
            await self.send_json({"family": hint["family"]})
        else:
            await self.close(REVOKED)

    @database_sync_to_async
    def _families(self, **only: int) -> list[int]:
        session = self.scope["session"]
        if not session.exists(session.session_key):
            return []
        return list(self.scope["user"].memberships.active().filter(**only).values_list("family_id", flat=True))
