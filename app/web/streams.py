"""The event stream of an open page. It carries a nudge and never any content."""

from collections.abc import AsyncIterator

from fastapi import Request
from fastapi.sse import ServerSentEvent

from app.store.tables import Study
from app.web.site import site_of

_CHANGED = ServerSentEvent(event="changed", raw_data="1")


async def nudges(
    request: Request, study: Study, expert_id: int | None = None
) -> AsyncIterator[ServerSentEvent]:
    async for _ in site_of(request).hub.changes(study.id, study.revision, expert_id):
        yield _CHANGED
