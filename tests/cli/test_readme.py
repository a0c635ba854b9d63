"""The README's commands work, and every link in the docs leads somewhere."""

import re
import shlex

import pytest

from iris_wot.testing import Harness
from tests.support.shared import ROOT

README = (ROOT / "README.md").read_text()
BLOCKS = "\n".join(re.findall(r"(?s)```sh\n(.*?)```", README))
COMMANDS = [shlex.split(line, comments=True) for line in re.findall(r"uv run iris (.*)", BLOCKS)]


def test_each_command_of_the_readme_succeeds(server, tmp_path):
    (checkout := tmp_path / "iris").mkdir()
    (checkout / "examples").symlink_to(ROOT / "examples")
    assert [command[0] for command in COMMANDS[:2]] == ["import", "ask"]
    for command in COMMANDS:
        if command != ["serve"]:  # which the fixture has run
            done = server.cli(*command, cwd=checkout)
            assert done.returncode == 0, (command, done.stdout, done.stderr)
    assert all("<svg" in report.read_text() for report in checkout.glob("*.html")) and any(checkout.glob("*.html"))


def test_the_web_of_the_readme_waits_for_approval(tmp_path):
    (tmp_path / "web.py").write_text(re.search(r"(?s)```python.*?\n(.*?)```", README)[1])
    with Harness(tmp_path) as iris:
        run = iris.run("P-1002")
        assert run.approval.arguments == {"payment": "P-1002"}
        assert iris.approve(run).bag["letter"].endswith("R-P-1002.")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert page.name == "README.md" or f"docs/{page.name}" in README
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
