"""Static files, under an address that changes whenever one of them does."""

import gzip
from functools import cache
from hashlib import sha256

from fastapi import APIRouter, Request, Response

from app.domain.errors import NotFound
from app.paths import STATIC

_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}

router = APIRouter()


@cache
def _files() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in _TYPES)
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}


@cache
def _version() -> str:
    return sha256(b"".join(_files().values())).hexdigest()[:10]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name])


def static_url(name: str) -> str:
    return f"/static/{_version()}/{name}"


@router.get("/static/{version}/{name:path}")
async def static_file(request: Request, version: str, name: str) -> Response:
    if name not in _files():
        raise NotFound("There is no such file.")
    lasting = "public, max-age=31536000, immutable" if version == _version() else "no-store"
    headers = {"Cache-Control": lasting, "Vary": "Accept-Encoding"}
    media_type = _TYPES[name[name.rindex(".") :]]
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(_files()[name], media_type=media_type, headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(name), media_type=media_type, headers=headers)
