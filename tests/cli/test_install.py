"""An installed IRIS does the main job with no checkout in reach."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support.services import lacking
from tests.support.shared import ROOT


def uv(*arguments, **options):
    return subprocess.run(["uv", *map(str, arguments)], check=True, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    if not shutil.which("uv"):
        lacking("uv")
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def install(source, folder):
    """Into a new environment that borrows this one's libraries, but not its link to the checkout."""
    uv("venv", "--no-project", "--python", sys.executable, folder)
    uv("pip", "install", "--no-deps", "--python", folder, source)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def test_the_wheel_does_the_main_job_outside_the_checkout(wheel, tmp_path):
    install(wheel, tmp_path / "env")
    command = [tmp_path / "env/bin/iris", "ask", "Loan portfolio by branch Q4", "--home", tmp_path / "home"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    assert "<svg" in next(tmp_path.glob("iris-report-*.html")).read_text()


def test_a_git_url_installs_what_the_wheel_holds(wheel, tmp_path):
    if not (ROOT / ".git").exists() or subprocess.check_output(["git", "status", "--porcelain"], cwd=ROOT):
        pytest.skip("needs a git checkout with everything committed")
    packages = install(f"git+{ROOT.as_uri()}", tmp_path / "env")
    with zipfile.ZipFile(wheel) as built:
        files = [name for name in built.namelist() if name.startswith("iris_wot/")]
        assert [name for name in files if (packages / name).read_bytes() != built.read(name)] == []
    assert any("bundled/members" in name for name in files)
