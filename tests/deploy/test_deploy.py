"""No container engine is needed: the files are read, and their commands run as plain processes."""

import json
import os
import re
import secrets
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import yaml

from iris_wot.hive.config import load_config
from iris_wot.home import Home
from tests.support.clickhouse import clickhouse_url
from tests.support.server import Api, assert_whole_trace, eventually
from tests.support.services import running
from tests.support.shared import ROOT

DEPLOY = ROOT / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ")
KINDS = {doc["kind"]: doc for path in DEPLOY.glob("kubernetes/*.yaml") for doc in yaml.safe_load_all(path.read_text())}
SERVER = KINDS["StatefulSet"]["spec"]["template"]["spec"]
RAY = KINDS["RayCluster"]["spec"]
PODS = [SERVER, *(group["template"]["spec"] for group in (RAY["headGroupSpec"], *RAY["workerGroupSpecs"]))]
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
COMPOSE_SETTINGS = dict(re.findall(r"(?m)^(\w+)=(.*)", (DEPLOY / "iris.env").read_text()))

apart = pytest.mark.skipif(
    {name for name, link in psutil.net_if_stats().items() if link.isup} != {"lo"},
    reason="opt-in: listens on every address, so it needs a network namespace; see docs/deploying.md",
)


def instruction(name):
    return re.findall(rf"(?m)^{name} (.*)", DOCKERFILE)[-1]


@pytest.mark.parametrize("settings", [KINDS["ConfigMap"]["data"], COMPOSE_SETTINGS])
def test_the_settings_are_ones_that_iris_reads(settings, tmp_path, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    config = load_config(Home(tmp_path))
    assert config.traces.payload_days == 90
    assert {name.removeprefix("IRIS_").split("__")[0].lower() for name in settings} == config.model_fields_set
    assert not (config.ledger_url or config.clickhouse_url)


def test_compose_ships_the_clickhouse_that_is_tested(clickhouse):
    shipped = COMPOSE["clickhouse"]["image"].partition(":")[2]
    assert clickhouse.admin("SELECT version()").split(".")[:2] == shipped.split(".")
    assert f"The tested version is {shipped};" in (ROOT / "docs/clickhouse.md").read_text()


def test_compose_passes_no_variable_empty():
    given = COMPOSE["iris"]["environment"]
    assert given["IRIS_MODEL_KEY"] is None
    assert all(":?" in variable for value in given.values() for variable in re.findall(r"\$\{.*?}", value or ""))


def test_nothing_runs_as_root_or_without_rays_token_or_a_health_check():
    assert instruction("USER") == "10001:10001"
    for pod in PODS:
        [container] = pod["containers"]
        given = {variable["name"]: variable for variable in container["env"]}
        assert pod["securityContext"]["runAsNonRoot"]
        assert given["RAY_AUTH_MODE"]["value"] == "token"
        assert "secretKeyRef" in given["RAY_AUTH_TOKEN"]["valueFrom"]
        assert {"livenessProbe", "readinessProbe"} <= container.keys()


def test_the_image_has_every_extra_at_pinned_versions():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(re.search(r"/source\[(.*?)]", DOCKERFILE)[1].split(",")) == extras.keys()
    assert {"psycopg", "boto3", "google-auth"} <= set(
        re.findall(r"(?m)^(.*)==", (ROOT / "constraints.txt").read_text())
    )


def test_the_build_context_has_all_that_the_wheel_holds():
    allowed = set(re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text()))
    assert set(re.findall(r'(?m)^"?([\w/]+)"? = "iris_wot/', (ROOT / "pyproject.toml").read_text())) <= allowed


@pytest.fixture
def image(tmp_path_factory, new_database):
    """The environment that the image gives, with the databases' URLs as the secrets give them."""
    folder = tmp_path_factory.mktemp("i")
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    with clickhouse_url(folder / "clickhouse") as url:
        yield {
            **dict(pair.split("=") for pair in instruction("ENV").split()),
            "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
            "HOME": str(folder),
            "IRIS_HOME": str(folder / "home"),
            "IRIS_LEDGER_URL": new_database(),
            "IRIS_CLICKHOUSE_URL": url,
        }


def serves(process, env):
    health = json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2])
    eventually(lambda: process.poll() or subprocess.run(health, env=env, capture_output=True).returncode == 0, 180)
    added = subprocess.check_output(["iris", "user", "add", "ana", "--role=analyst", "--role=engineer"], env=env)
    api = Api("http://127.0.0.1:8470", added.split()[-1].decode())
    run = api.ask("Loan portfolio by branch Q4")
    assert run["state"] == "parked", run["message"]
    assert_whole_trace(api.spans(run))
    assert subprocess.run(["iris", "doctor"], env=env).returncode == 0
    left = process.children(recursive=True)
    process.terminate()
    try:
        assert process.wait(40) == 0
    finally:
        for child in filter(psutil.Process.is_running, left):  # as the end of a container does
            child.kill()


@apart
def test_the_command_of_the_container_serves(image):
    env = image | COMPOSE_SETTINGS
    with running(json.loads(instruction("CMD")), env=env) as server:
        serves(server, env)


@apart
def test_the_commands_of_the_pods_serve(image):
    ray = {"RAY_AUTH_TOKEN": secrets.token_hex(32), "POD_IP": "127.0.0.4"}
    env = image | KINDS["ConfigMap"]["data"] | ray | {"IRIS_RAY_ADDRESS": "127.0.0.2:6379"}
    head, worker = (
        ["ray", "start", "--block", where, *(f"--{key}={value}" for key, value in group["rayStartParams"].items())]
        for where, group in (("--head", RAY["headGroupSpec"]), ("--address=127.0.0.2:6379", RAY["workerGroupSpecs"][0]))
    )

    def joins(**change):
        check = ["ray", "health-check", "--address=127.0.0.2:6379"]
        return subprocess.run(check, env=env | change, capture_output=True).returncode == 0

    with ExitStack() as stack:
        stack.enter_context(running([*head, "--node-ip-address=127.0.0.2", "--min-worker-port=15000"], env=env))
        eventually(joins)
        assert not joins(RAY_AUTH_TOKEN="another")
        own = ["--node-ip-address=127.0.0.3", "--min-worker-port=20000", "--max-worker-port=20999"]
        stack.enter_context(running([*worker, *own], env=env))
        assert subprocess.run(PODS[1]["containers"][0]["livenessProbe"]["exec"]["command"]).returncode == 0
        serves(stack.enter_context(running(SERVER["containers"][0]["command"], env=env)), env)
