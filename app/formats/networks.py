"""Network files, in and out, and files of cases."""

import json
import math
import os
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from app.domain.errors import Refused
from app.domain.limits import MAX_CASES, MAX_MAGNITUDE, MAX_NETWORK_BYTES, MAX_NETWORK_FILE_SECONDS
from app.domain.networks.model import (
    CHANCE,
    ROW_TOLERANCE,
    VALUE,
    Network,
    Node,
    Row,
    check_structure,
    probabilities,
)
from app.domain.networks.tables import Tables
from app.domain.networks.views import Cases
from app.formats.cells import written
from app.formats.sheets import decode, read_sheets
from app.formats.writing import unescape_text

FORMATS = {"bif": "BIF", "net": "Hugin", "xdsl": "GeNIe", "bifxml": "XMLBIF"}
_ALSO = {"xml": "bifxml", "xmlbif": "bifxml"}
# Nodes that pyAgrum would stumble over, or pass by.
_UNREAD = {
    "net": r"(?m)^\s*(decision|utility|continuous node|function|instance)\s+(\w+)\s*\{",
    "xdsl": r'<(decision|utility|mau|noisymax|noisyadder|deterministic|equation)\s+id="([^"]*)"',
}
_UNKNOWN = ("", "*", "?", "NA", "N/A")


def _run(action: str, path: Path, exchange: Path) -> bool:
    command = [sys.executable, "-P", "-m", "app.formats.agrum", action, str(path), str(exchange)]
    try:
        subprocess.run(
            command,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=MAX_NETWORK_FILE_SECONDS,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.SubprocessError:
        return False
    return True


def _parse(suffix: str, text: str) -> list[dict[str, Any]]:
    if suffix in _UNREAD and (found := re.search(_UNREAD[suffix], text)):
        raise Refused(
            f"“{found[2][:40]}” is of the kind “{found[1]}”. From {FORMATS[suffix]} files only "
            "chance nodes with full tables are read. Influence diagrams are read from XMLBIF."
        )
    with TemporaryDirectory() as folder:
        path, exchange = Path(folder, f"network.{suffix}"), Path(folder, "nodes.json")
        path.write_text(text, encoding="utf-8")
        if not _run("read", path, exchange) or exchange.stat().st_size > 4 * MAX_NETWORK_BYTES:
            raise Refused(f"It is not valid {FORMATS[suffix]}, or is too large to read.")
        read = json.loads(exchange.read_text())
    if not read.get("nodes"):
        cause = " ".join(read.get("problem", "it has no nodes").replace("[pyAgrum]", "").split())
        raise Refused(f"It cannot be read as {FORMATS[suffix]}: {cause[:300]}")
    return list(read["nodes"])


def _row(node: Node, values: list[float], place: str, suffix: str, rescaled: list[str]) -> Row:
    if not all(abs(value) <= MAX_MAGNITUDE for value in values):
        raise Refused(f"The row of {place} has a number that is too large.")
    if node.kind == VALUE:
        return Row(tuple(values))
    if not any(values):
        return Row()
    if suffix in ("bif", "net"):
        # These are parsed in single precision, which turns 0.1 into 0.10000000149.
        values = [float(f"{value:.7g}") for value in values]
    total = math.fsum(values)
    if suffix == "net" and min(values) >= 0 and total and abs(total - 1) > ROW_TOLERANCE:
        rescaled.append(place)
        values = [value / total for value in values]
    return probabilities(values, place)


def _check_lengths(text: str, network: Network) -> None:
    """pyAgrum cuts a long BIF row short, so that "0,1, 0,9" would pass as 0 and 1."""
    for block in re.split(r"\bprobability\s*\(\s*", re.sub(r"//.*", "", text))[1:]:
        name = re.split(r"[\s|)]", block, maxsplit=1)[0]
        for row in re.findall(r"\)([-+\d\s.,eE]+);", block.partition("}")[0]):
            values = row.replace(",", " ").split()
            if name in network.named and len(values) > len(network[name].states):
                raise Refused(
                    f"A row of “{name}” has more numbers than it has states: {row.strip()[:60]}"
                )


def read_network(name: str, data: bytes) -> tuple[Network, list[str]]:
    """The network, and notes on how it was read. A row of zeros is a missing row."""
    suffix = PurePath(name).suffix.lower()[1:]
    suffix = _ALSO.get(suffix, suffix)
    if suffix not in FORMATS:
        raise Refused(
            f"{name} is in an unsupported format. Networks are read from BIF (.bif), Hugin (.net), "
            "GeNIe (.xdsl) and XMLBIF (.xml) files."
        )
    if len(data) > MAX_NETWORK_BYTES:
        raise Refused(f"{name} is larger than the limit of {MAX_NETWORK_BYTES // 10**6} MB.")
    text, notes = decode(name, data)
    rescaled: list[str] = []
    try:
        parsed = _parse(suffix, text)
        bare = Network(
            tuple(
                Node(n["name"], n["kind"], tuple(n["states"]), tuple(n["parents"])) for n in parsed
            )
        )
        check_structure(bare)
        if suffix == "bif":
            _check_lengths(text, bare)
        nodes = []
        for node, read in zip(bare.nodes, parsed, strict=True):
            given_rows = zip(bare.givens(node), read["rows"], strict=True)
            rows = (_row(node, row, node.place(g), suffix, rescaled) for g, row in given_rows)
            nodes.append(replace(node, rows=tuple(rows)))
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None
    if rescaled:
        notes += (
            f"Rows that do not add to 1 were rescaled, since Hugin files may hold weights: "
            f"{len(rescaled)} in all, starting with {rescaled[0]}.",
        )
    return Network(tuple(nodes)), list(notes)


def _identifiers(names: Iterable[str]) -> dict[str, str]:
    """Distinct names of letters, digits and underscores, which every format takes."""
    keywords = (
        "net node potential network variable probability table type discrete default property"
    )
    made: dict[str, str] = {}
    for name in names:
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        word = re.sub(r"\W+", "_", letters)
        word = word if word[:1].isalpha() else f"x{word}"
        while word in made.values() or word in keywords.split():
            word += "_"
        made[name] = word
    return made


def for_agrum(network: Network, tables: Tables) -> list[dict[str, Any]]:
    names = _identifiers(network.named)
    return [
        {
            "name": names[node.name],
            "kind": node.kind,
            "states": list(_identifiers(node.states).values()),
            "parents": [names[parent] for parent in node.parents],
            "values": tables[node.name].values.ravel().tolist(),
        }
        for node in network.ordered
    ]


def write_network(network: Network, tables: Tables, suffix: str) -> bytes:
    if suffix not in FORMATS:
        raise Refused(f"“{suffix}” is an unsupported format.")
    if suffix != "bifxml" and any(node.kind != CHANCE for node in network.nodes):
        raise Refused("A network with decision or value nodes can be exported only as XMLBIF.")
    with TemporaryDirectory() as folder:
        path, exchange = Path(folder, f"network.{suffix}"), Path(folder, "nodes.json")
        exchange.write_text(json.dumps(for_agrum(network, tables)))
        if not _run("write", path, exchange):
            raise Refused(f"The network could not be written as {FORMATS[suffix]}.")
        return path.read_bytes()


def read_cases(network: Network, name: str, data: bytes) -> Cases:
    """A column for each node and a row for each case."""
    sheet = read_sheets(name, data)[0]
    (top, titles), *rows = sheet.rows
    if len(rows) > MAX_CASES:
        raise Refused(f"{name} has more than {MAX_CASES:,} cases.")
    cases = {}
    for column, title in enumerate(unescape_text(written(cell)) for cell in titles):
        if title in ("", "IDnum"):
            continue
        if title in cases:
            raise sheet.refusal(top, f"Two columns are called “{title}”.")
        if title not in network.named or network[title].kind == VALUE:
            raise sheet.refusal(top, f"The network has no chance or decision node “{title}”.")
        # A spreadsheet turns True into TRUE, and BIF files are often in capitals.
        states = network[title].states
        known = dict.fromkeys(_UNKNOWN, -1) | {s.upper(): i for i, s in enumerate(states)}
        known |= {state: index for index, state in enumerate(states)}
        seen = []
        for number, cells in rows:
            cell = unescape_text(written(cells[column])) if column < len(cells) else ""
            if (index := known.get(cell, known.get(cell.upper()))) is None:
                raise sheet.refusal(number, f"“{title}” has no state “{cell[:40]}”.")
            seen.append(index)
        cases[title] = np.array(seen, dtype=np.int64)
    return cases
