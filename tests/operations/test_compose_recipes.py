"""The manual's commands for Compose, run as written against a stand-in for Docker."""

import re
import subprocess
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text()

# `docker cp` is documented to treat a folder as `cp -a` does: it nests it in one that exists.
DOCKER = """
docker() {
  case $2 in
    exec) [ "$DAY" != 4 ] && mkdir -p data/out && echo "day $DAY" > data/out/latest.backup ;;
    cp) cp -a "${3#app:/}" "$4" ;;
    run) cat "${7%:/in:ro}/latest.backup" ;;
  esac
}
date() { echo "2030-01-0$DAY-120000"; }
"""


def follow(command, folder, day):
    [recipe] = [block for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.S) if command in block]
    script = f"DAY={day}\n{DOCKER}{recipe}"
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True)


def test_the_restore_takes_the_newest_backup_and_a_failed_one_leaves_nothing(tmp_path):
    (folder := tmp_path / "my clone").mkdir()
    statuses = [follow("docker compose cp", folder, day).returncode for day in (1, 2, 3, 4)]
    assert statuses == [0, 0, 0, 1]
    assert len(list(folder.glob("backups/*/latest.backup"))) == 3
    assert follow("docker compose run", folder, 5).stdout == "day 3\n"
