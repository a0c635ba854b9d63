import re
import shlex
import subprocess
import sys

from tests.support.shared import ROOT


def test_the_platform_tutorial_does_what_it_says(server, tmp_path, monkeypatch):
    page = (ROOT / "docs/platform.md").read_text()
    for name, content in re.findall(r'(?s)```\w+ title="([^"]+)"\n(.*?)```', page):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    commands = re.search(r"(?s)```sh\n(.*?)```", page)[1].splitlines()
    new, show, run = (server.cli(*shlex.split(command)[1:], cwd=tmp_path) for command in commands)
    assert "evaluate_optimize" in new.stdout and "<topology>" in show.stdout
    assert (run.returncode, "judge -> greet" in run.stderr) == (0, True)
    monkeypatch.setenv("IRIS_HOME", str(server.home))
    assert subprocess.check_output([sys.executable, "main.py"], cwd=tmp_path, text=True) == "parked Hello, world.\n"
