"""A network: its nodes, their arcs and their tables."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

from app.domain.errors import Refused
from app.domain.limits import MAX_ITEM_LABELS, MAX_NAME, MAX_NETWORK_CELLS, MAX_NETWORK_NODES
from app.domain.numbers import rounded

CHANCE, DECISION, VALUE = "chance", "decision", "value"
# Three times 0.333 passes, and three times 0.33 does not.
ROW_TOLERANCE = 0.0011

Given = tuple[str, ...]


@dataclass(frozen=True)
class Row:
    """Fixed `values`, or the `link` to a question, or neither while it is missing."""

    values: tuple[float, ...] = ()
    link: str = ""

    def __bool__(self) -> bool:
        return bool(self.values or self.link)


@dataclass(frozen=True)
class Node:
    """`rows` follow `Network.givens`. A decision has none, and a value node has no states.

    With a `best` and a `worst` state for each parent, most missing rows are interpolated.
    """

    name: str
    kind: str = CHANCE
    states: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    best: Given = ()
    worst: Given = ()

    def is_interpolated(self, given: Given) -> bool:
        """Whether this row, if missing, follows from the best and worst cases."""
        switched = sum(a != b for a, b in zip(given, self.best, strict=False))
        return switched > 1 and given != self.worst

    def condition(self, given: Given) -> str:
        return ", ".join(f"{p} = {state}" for p, state in zip(self.parents, given, strict=True))

    def place(self, given: Given) -> str:
        return f"“{self.name}”" + (f" given {self.condition(given)}" if given else "")

    @property
    def columns(self) -> tuple[str, ...]:
        return self.states or ("Value",)

    def describe(self, given: Given, state: str) -> str:
        own = f"{self.name} = {state}" if self.states else self.name
        return own + f", given {self.condition(given)}" * bool(given)

    def position(self, state: str) -> int:
        if state not in self.states:
            known = ", ".join(self.states) or "none"
            raise Refused(f"“{self.name}” has no state “{state}”. Its states: {known}.")
        return self.states.index(state)


@dataclass(frozen=True)
class Network:
    nodes: tuple[Node, ...] = ()

    @cached_property
    def named(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    def __getitem__(self, name: str) -> Node:
        if name not in self.named:
            raise Refused(f"The network has no node called “{name}”.")
        return self.named[name]

    @cached_property
    def ordered(self) -> list[Node]:
        """Parents first."""
        sorter = TopologicalSorter({node.name: node.parents for node in self.nodes})
        try:
            return [self[name] for name in sorter.static_order()]
        except CycleError as error:
            raise Refused(f"The arcs would form a cycle: {' → '.join(error.args[1])}.") from None

    def of_kind(self, kind: str) -> list[Node]:
        return [node for node in self.ordered if node.kind == kind]

    def children(self, name: str) -> list[Node]:
        return [node for node in self.ordered if name in node.parents]

    def shape(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(len(self[name].states) or 1 for name in names)

    def givens(self, node: Node) -> list[Given]:
        """The parents' states in each row. The last parent changes fastest."""
        if node.kind == DECISION:
            return []
        return list(product(*(self[parent].states for parent in node.parents)))

    def table(self, node: Node) -> dict[Given, Row]:
        return dict(zip(self.givens(node), node.rows, strict=True))

    def missing(self, node: Node) -> list[Given]:
        rows = self.table(node).items()
        return [given for given, row in rows if not row and not node.is_interpolated(given)]

    def with_node(self, node: Node) -> "Network":
        return Network(tuple(node if old.name == node.name else old for old in self.nodes))

    def with_rows(self, node: Node, rows: dict[Given, Row]) -> "Network":
        return self.with_node(replace(node, rows=tuple((self.table(node) | rows).values())))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Network":
        def load(node: dict[str, Any]) -> Node:
            rows = tuple(Row(tuple(row["values"]), row["link"]) for row in node["rows"])
            lists = {key: tuple(node[key]) for key in ("states", "parents", "best", "worst")}
            return Node(node["name"], node["kind"], rows=rows, **lists)

        return cls(tuple(map(load, stored["nodes"])))


def check_structure(network: Network) -> None:
    """Looks at no row, so it can come before any table is built."""
    if len(network.nodes) > MAX_NETWORK_NODES:
        raise Refused(f"A network holds at most {MAX_NETWORK_NODES} nodes.")
    for node in network.nodes:
        if network[node.name] is not node:
            raise Refused(f"Two nodes are called “{node.name}”.")
        if max(map(len, (node.name, *node.states))) > MAX_NAME:
            raise Refused(f"“{node.name[:40]}” has a name or state over {MAX_NAME} characters.")
        if node.kind != VALUE and not 2 <= len(node.states) <= MAX_ITEM_LABELS:
            raise Refused(f"“{node.name}” needs from 2 to {MAX_ITEM_LABELS} states.")
        if len(set(node.states)) < len(node.states):
            raise Refused(f"“{node.name}” has the same state twice.")
        for parent in node.parents:
            if network[parent].kind == VALUE:
                raise Refused(f"“{parent}” is a value node, so “{node.name}” cannot depend on it.")
    cells = {n.name: math.prod(network.shape((*n.parents, n.name))) for n in network.ordered}
    if sum(cells.values()) > MAX_NETWORK_CELLS:
        raise Refused(
            f"The network is too large: its tables may hold {MAX_NETWORK_CELLS:,} numbers. "
            f"The largest is that of “{max(cells, key=cells.__getitem__)}”."
        )


def probabilities(values: Sequence[float], place: str) -> Row:
    """A row that adds to 1, after any rounding in it is evened out."""
    if not all(0 <= value <= 1 for value in values):
        raise Refused(f"The row of {place} has a probability outside 0 to 1.")
    total = math.fsum(values)
    if abs(total - 1) > ROW_TOLERANCE:
        raise Refused(f"The row of {place} adds to {rounded(total, 6)}, not 1.")
    return Row(tuple(values) if abs(total - 1) < 1e-12 else tuple(v / total for v in values))
