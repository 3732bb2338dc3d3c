"""The yardstick for benchmarks.load: the least that a FastAPI app can do for the same requests.

It has the same server and database, one query for each request, and no access control, rules,
templates or second worker.
"""

import asyncio
from typing import Annotated

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from sqlalchemy import text

from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.settings import Settings
from app.store.engine import open_engine
from app.web.feedback import feedback_reply

PROMPT = Prompt("", Quantity("%", 0, 100), "quantiles", {"levels": [0.05, 0.5, 0.95]})

app, engine, pages = FastAPI(), open_engine(Settings().database()), {}


def write(sql, **values):
    with engine.begin() as connection:
        connection.execute(text(sql), values)


def read(sql):
    with engine.connect() as connection:
        return connection.scalar(text(sql))


write("CREATE TABLE question (wording TEXT)")
write("CREATE TABLE answers (seat INTEGER, entries TEXT)")
write("INSERT INTO question VALUES ('')")


async def form(request: Request):
    return dict(await request.form())


Form = Annotated[dict, Depends(form)]


@app.get("/healthz")
def count():
    return read("SELECT count(*) FROM answers")


@app.get("/seat/{seat}/events", response_class=EventSourceResponse)
async def events(seat: int):
    changed = pages[seat] = asyncio.Event()
    while True:
        yield ServerSentEvent(event="changed", raw_data="1")
        await changed.wait()
        changed.clear()


@app.post("/ask")
async def ask(wording: str):
    await run_in_threadpool(write, "UPDATE question SET wording = :wording", wording=wording)
    for changed in pages.values():
        changed.set()


@app.get("/seat/{seat}/stage")
def stage(seat: int):
    return HTMLResponse(f"<h1>{read('SELECT wording FROM question')}</h1>")


@app.post("/seat/{seat}/rounds/{round_id}/answer")
def answer(seat: int, entries: Form):
    write("INSERT INTO answers VALUES (:seat, :entries)", seat=seat, entries=str(entries))
    return JSONResponse({"sent": "answer"})


@app.post("/seat/{seat}/rounds/{round_id}/feedback")
def feedback(entries: Form):
    read("SELECT wording FROM question")
    return JSONResponse(entries)


@app.post("/seat/{seat}/rounds/{round_id}/fitted")
def fitted(entries: Form):
    read("SELECT wording FROM question")
    return feedback_reply(entries, PROMPT, None)
