"""The study archive: a zip file with a manifest and the study's rows as JSON."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from app.domain.errors import Refused
from app.domain.limits import MAX_UNPACKED_BYTES

FORMAT_VERSION = 1
SUFFIX = ".calibrant"

Rows = dict[str, list[dict[str, Any]]]


def write_zip(files: Mapping[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return output.getvalue()


def write_archive(rows: Rows) -> bytes:
    study = json.dumps(rows, separators=(",", ":")).encode()
    manifest = {
        "format": "calibrant-study",
        "format_version": FORMAT_VERSION,
        "written_by": version("calibrant"),
        "sha256": sha256(study).hexdigest(),
    }
    return write_zip(
        {"manifest.json": json.dumps(manifest, indent=2).encode(), "study.json": study}
    )


def read_archive(name: str, data: bytes) -> Rows:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as bundle:
            if sum(entry.file_size for entry in bundle.infolist()) > MAX_UNPACKED_BYTES:
                raise Refused(f"{name} unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB.")
            manifest, study = json.loads(bundle.read("manifest.json")), bundle.read("study.json")
        if manifest["format_version"] > FORMAT_VERSION:
            raise Refused(f"{name} was written by a newer Calibrant. Upgrade this one to open it.")
        if manifest["sha256"] != sha256(study).hexdigest():
            raise Refused(f"{name} was changed after it was exported, so it cannot be trusted.")
        rows: Rows = json.loads(study)
        [_] = rows["studies"]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, KeyError, TypeError, ValueError):
        raise Refused(f"{name} is not a Calibrant study archive, or is damaged.") from None
    return rows
