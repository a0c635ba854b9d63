import re
import subprocess
import sys

import pytest

from iris_wot import IrisError, Web
from iris_wot.testing import Harness, says
from tests.support.shared import ROOT


def test_the_example_of_the_docs_passes_and_needs_no_ray(tmp_path):
    example = re.search(r"(?s)```python.*?\n(.*?)```", (ROOT / "docs/testing.md").read_text())[1]
    check = "\ntest_a_refund_waits_for_a_reviewer()\nimport sys\nprint({'ray', 'chdb', 'anthropic'} & set(sys.modules))"
    (tmp_path / "example.py").write_text(example + check)
    assert subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True) == "set()\n"


def test_a_folder_in_yaml_runs_whatever_the_environment_names(monkeypatch):
    monkeypatch.setenv("IRIS_LEDGER_URL", "postgresql://127.0.0.1:9/none")
    monkeypatch.setenv("IRIS_MODEL__MODEL", "another")
    with Harness(ROOT / "examples/release-notes") as iris:
        run = iris.publish(iris.run("feat: simply export; fix: crash on start"))
        assert (run.state, run.lap, iris.bundle(run)[:2]) == ("published", 2, b"PK")


def test_a_script_that_is_misnamed_or_runs_out_is_told():
    web = Web("note", mission="A note.", goal="text")
    web.agent("write", produces={"text": str}, prompt="Write.")
    with pytest.raises(IrisError, match="Known: write"):
        Harness(web, model={"writer": []})
    with Harness(web, model={"write": [says("Hm.")]}) as iris:
        assert "The script has 1 replies for write" in iris.run("Go").message
