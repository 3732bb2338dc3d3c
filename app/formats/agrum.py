"""The program that calls pyAgrum: `python -m app.formats.agrum read|write FILE JSON_FILE`.

Its parsers are C++, so they run in a process of their own, which a bad file may take down.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

_MEMORY = 2 * 2**30


def _read(path: Path) -> list[dict[str, Any]]:
    import pyagrum as gum

    text = path.read_text(encoding="utf-8")
    diagram = path.suffix == ".bifxml" and re.search(r"TYPE\s*=\s*.(decision|utility)", text)
    model = gum.loadID(str(path)) if diagram else gum.loadBN(str(path))
    nodes = []
    for index in sorted(model.nodes()):
        variable = model.variable(index)
        node = {"name": variable.name(), "kind": "chance", "states": variable.labels(), "rows": []}
        if diagram and model.isDecisionNode(index):
            parents = [model.variable(parent).name() for parent in sorted(model.parents(index))]
            node["kind"] = "decision"
        else:
            if diagram and model.isUtilityNode(index):
                node |= {"kind": "value", "states": []}
            table = model.utility(index) if node["kind"] == "value" else model.cpt(index)
            # pyAgrum lists a table's variables from the fastest to the slowest.
            parents = list(table.names[:0:-1])
            node["rows"] = table.toarray().reshape(-1, variable.domainSize()).tolist()
        nodes.append(node | {"parents": parents})
    return nodes


def build(nodes: list[dict[str, Any]]) -> Any:
    """A pyAgrum network, or an influence diagram if any node is not a chance node."""
    import pyagrum as gum

    diagram = any(node["kind"] != "chance" for node in nodes)
    model = gum.InfluenceDiagram() if diagram else gum.BayesNet("Calibrant")
    adders = {"chance": "addChanceNode", "decision": "addDecisionNode", "value": "addUtilityNode"}
    for node in nodes:
        variable = gum.LabelizedVariable(node["name"], node["name"], node["states"] or ["0"])
        getattr(model, adders[node["kind"]] if diagram else "add")(variable)
    for node in nodes:
        for parent in reversed(node["parents"]):
            model.addArc(parent, node["name"])
        if node["kind"] != "decision":
            table = model.utility if node["kind"] == "value" else model.cpt
            table(node["name"]).fillWith(node["values"])
    return model


def _write(path: Path, nodes: list[dict[str, Any]]) -> None:
    import pyagrum as gum

    if path.suffix == ".net":
        # Hugin wants these in quotes, which pyAgrum leaves out.
        nodes = [node | {"states": [f'"{state}"' for state in node["states"]]} for node in nodes]
    model = build(nodes)
    if path.suffix == ".net":
        model.setProperty("name", '"Calibrant"')
    (gum.saveBN if isinstance(model, gum.BayesNet) else gum.saveID)(model, str(path))


def main(action: str, path: Path, exchange: Path) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if action == "write":
        _write(path, json.loads(exchange.read_text()))
        return
    try:
        exchange.write_text(json.dumps({"nodes": _read(path)}))
    except Exception as error:
        exchange.write_text(json.dumps({"problem": str(error).replace(str(path), "line")}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
