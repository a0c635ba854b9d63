import re
import shlex
import subprocess
import sys
from importlib.metadata import version

from tests.support.server import iris
from tests.support.shared import ROOT


def follow(page, server, folder):
    """Saves the page's files, and runs its first commands."""
    text = (ROOT / "docs" / page).read_text()
    for name, content in re.findall(r'(?s)```\w+ title="([^"]+)"\n(.*?)```', text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    commands = re.search(r"(?s)```sh\n(.*?)```", text)[1].splitlines()
    new, show, run, *rest = (server.cli(*shlex.split(command)[1:], cwd=folder) for command in commands)
    assert "evaluate_optimize" in new.stdout and "<topology>" in show.stdout
    assert (run.returncode, "judge -> greet" in run.stderr) == (0, True)
    return rest


def test_the_platform_tutorial_does_what_it_says(server, tmp_path, monkeypatch):
    [added] = follow("platform.md", server, tmp_path)
    assert "greeter is at version 1" in added.stdout
    monkeypatch.setenv("IRIS_HOME", str(server.home))
    assert subprocess.check_output([sys.executable, "main.py"], cwd=tmp_path, text=True) == "parked Hello, world.\n"
    server.owner.delete("/api/webs/greeter").raise_for_status()


def test_so_does_the_one_in_yaml(server, tmp_path):
    follow("yaml-webs.md", server, tmp_path)


def test_the_version_is_the_packages():
    assert iris("--version").stdout == f"iris {version('iris-wot')}\n"
