"""Open pages as a server sees them, light enough that a thousand leave it the processor."""

import asyncio
import gzip
import re
import time
from contextlib import suppress
from urllib.parse import urlencode

import httptools


class Connection(asyncio.Protocol):
    """One kept-alive HTTP connection to loopback."""

    def __init__(self, cookie, on_chunk=None):
        self.cookie, self.on_chunk = cookie, on_chunk
        self.parser, self.reply = httptools.HttpResponseParser(self), None

    async def open(self, port):
        loop = asyncio.get_running_loop()
        self.transport, _ = await loop.create_connection(lambda: self, "127.0.0.1", port)
        return self

    def send(self, method, path, form=None):
        body, self.parts = urlencode(form or {}), []
        self.transport.write(
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {self.cookie}\r\n"
            "Accept-Encoding: gzip\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )

    async def ask(self, method, path, form=None):
        self.reply = asyncio.get_running_loop().create_future()
        self.send(method, path, form)
        status, body = await self.reply
        if status >= 400:
            raise RuntimeError(f"{method} {path} gave {status}")
        return gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_body(self, chunk):
        (self.on_chunk or self.parts.append)(chunk)

    def on_message_complete(self):
        if self.reply and not self.reply.done():
            self.reply.set_result((self.parser.get_status_code(), b"".join(self.parts)))

    def connection_lost(self, error):
        if self.reply and not self.reply.done():
            self.reply.set_exception(error or ConnectionError("The server hung up."))


class Page:
    """Fetches its fragment at each nudge, and then pauses, as static/js/live.js does."""

    def __init__(self, cookie, home, events, fragment, longest_rest=0):
        self.cookie, self.home, self.events, self.fragment = cookie, home, events, fragment
        self.nudged, self.idle, self.lock = asyncio.Event(), False, asyncio.Lock()
        self.shown, self.shown_at, self.longest_rest = b"", 0.0, longest_rest

    async def open(self, port):
        def heard(chunk):
            if b"data:" in chunk:
                self.nudged.set()

        self.calls = await Connection(self.cookie).open(port)
        self.stream = await Connection(self.cookie, heard).open(port)
        self.stream.send("GET", self.events)
        self.following = asyncio.create_task(self._follow())

    async def _follow(self):
        while True:
            await self.nudged.wait()
            self.nudged.clear()
            started = time.perf_counter()
            self.idle, key = False, re.search(rb'data-key="([^"]+)"', self.shown)
            if body := await self.ask(
                "GET", f"{self.fragment}?key={key[1].decode() if key else ''}"
            ):
                self.shown, self.shown_at = body, time.perf_counter()
            await asyncio.sleep(
                max(0.2, min(3 * (time.perf_counter() - started), self.longest_rest))
            )
            self.idle = True

    async def ask(self, *request):
        async with self.lock:
            return await self.calls.ask(*request)

    async def close(self):
        self.following.cancel()
        with suppress(asyncio.CancelledError):
            await self.following
        self.calls.transport.close()
        self.stream.transport.close()


async def until(condition, pages):
    async with asyncio.timeout(120):
        while not all(map(condition, pages)):
            for page in pages:
                if page.following.done():
                    page.following.result()
            await asyncio.sleep(0.05)


async def settled(pages):
    await asyncio.sleep(0.1)
    await until(lambda page: page.idle and not page.nudged.is_set(), pages)
