"""`calibrant network`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.domain.errors import Refused


def network(
    file: Annotated[Path, typer.Argument(help="A BIF, Hugin, GeNIe or XMLBIF file.")],
    query: Annotated[str, typer.Option(metavar="NODE", help="The node to report.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="NODE=STATE", help="A finding or a decision.")
    ] = None,
    scenario: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NODE=STATE:P", help="Set a state's probability."),
    ] = None,
) -> None:
    """Print a node's probabilities, and for a decision the expected value of each option."""
    from app.cli.files import print_table, read_file
    from app.domain.networks.forms import read_probability
    from app.domain.networks.inference import Case, settle
    from app.domain.networks.model import VALUE
    from app.domain.networks.tables import tables_of
    from app.domain.networks.views import expected_values
    from app.domain.table import Table
    from app.formats.networks import read_network

    findings: dict[str, str] = {}
    for name, state in (_pair(text, "--given NODE=STATE") for text in given or ()):
        if findings.setdefault(name, state) != state:
            raise Refused(f"“{name}” is given two states.")
    settings = []
    for text in scenario or ():
        pair, _, probability = text.rpartition(":")
        settings.append((*_pair(pair, "--set NODE=STATE:P"), read_probability(probability)))
    read, notes = read_network(str(file), read_file(file))
    for note in notes:
        print(f"calibrant: note: {note}", file=sys.stderr)
    try:
        if (node := read[query]).kind == VALUE:
            raise Refused(f"“{query}” is a value node. Query a decision for expected values.")
        tables, case = tables_of(read, {}), Case(findings, settings)
        columns = {
            "state": node.states,
            "probability": settle(read, tables, case).belief(query)[:, 0].tolist(),
        }
        if worth := [row[2] for row in expected_values(read, tables, case).rows if row[0] == query]:
            columns["expected_value"] = worth
    except Refused as refusal:
        raise Refused(f"{file}: {refusal}") from None
    print_table(Table(list(columns), list(zip(*columns.values(), strict=True))))


def _pair(text: str, form: str) -> tuple[str, str]:
    name, equals, state = text.partition("=")
    if not equals:
        raise Refused(f"Write this option as {form}.")
    return name.strip(), state.strip()
