"""Where the server's child processes come from: those of long runs, and those that read uploads."""

import multiprocessing
import os
from typing import Any

_PRELOADED = [
    "app.services.analyses",
    "app.formats.upload",
    "app.formats.workbook",
    "chardet",
    "clevercsv",
]


def process_context() -> Any:
    """A fork server has the libraries loaded, so every child after the first starts at once."""
    # Or it would look for our package in the working folder, where a user's app.py may lie.
    os.environ["PYTHONSAFEPATH"] = "1"
    if os.name == "nt":
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    return context
