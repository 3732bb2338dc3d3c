"""Anduryl's own reader, in an environment of its own. As a script, this makes that environment.

Anduryl is GPL, and needs older NumPy and pydantic than ours. Its reader needs no Qt.
"""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / ".venv-anduryl-reader"
PYTHON = FOLDER / "bin" / "python"
PACKAGES = ["anduryl==1.2.2", "numpy>=1.26,<2.4", "pydantic>=1.10,<2", "typing-extensions"]
_READY = FOLDER / "ready"

_PROGRAM = """
import json, sys
from unittest.mock import MagicMock
sys.modules["PyQt5"] = sys.modules["anduryl.ui.dialogs"] = MagicMock()
import anduryl

found = []
for stem in sys.argv[1:]:
    project = anduryl.Project()
    project.io.load_excalibur(stem + ".dtt", stem + ".rls")
    found.append({
        "experts": project.experts.ids,
        "keys": project.items.ids,
        "texts": list(project.items.questions),
        "scales": list(project.items.scales),
        "realizations": project.items.realizations.tolist(),
        "levels": project.assessments.quantiles,
        "quantiles": project.assessments.array.swapaxes(1, 2).tolist(),
    })
print(json.dumps(found))
"""


def read_in_anduryl(folder, pairs):
    """What Anduryl holds after opening each (.dtt, .rls) pair, on a machine that uses UTF-8."""
    if not _READY.exists():
        pytest.skip("Anduryl is not installed: scripts/test installs it")
    stems = [folder / str(number) for number in range(len(pairs))]
    for stem, (dtt, rls) in zip(stems, pairs, strict=True):
        stem.with_suffix(".dtt").write_bytes(dtt)
        stem.with_suffix(".rls").write_bytes(rls)
    command = [PYTHON, "-I", "-X", "utf8", "-c", _PROGRAM, *stems]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


if __name__ == "__main__" and not _READY.exists():
    print("Installing for the tests: Anduryl", file=sys.stderr)
    venv.create(FOLDER, with_pip=True, symlinks=True)
    subprocess.run([PYTHON, "-I", "-m", "pip", "install", "-q", "--no-deps", *PACKAGES], check=True)
    _READY.touch()
