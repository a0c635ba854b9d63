import json
import os
import sys

import pytest
from hypothesis import settings

from iris_wot.wot.runtime.cluster import tune_the_interpreter
from tests.support.clickhouse import clickhouse_server
from tests.support.deals import CLEAN
from tests.support.model import MODEL, ScriptedModel
from tests.support.server import Server
from tests.support.services import postgres
from tests.support.shared import ROOT, shared

# No test may find a real key or endpoint, and a loopback server gets a dummy key.
for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "IRIS_")) and "_TEST_" not in name]:
    del os.environ[name]
os.environ["IRIS_MODEL_KEY"] = "dummy"
# Hundreds of processes start, and with this set each would compile the project anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

#: Fixtures, and what a file imports to start a process.
_STARTING = {"server", "model_server", "clickhouse", "new_database", "Server", "IRIS", "iris", "subprocess"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and the workers must agree on every test's id."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    """Files that start processes go first, so that the two workers end together on the quick ones."""
    slow = {item.path for item in items if _STARTING & {*item.fixturenames, *vars(item.module)}}
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    tune_the_interpreter()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server with no model on each worker, for all tests that need not break it."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="session")
def berka(server):
    done = server.cli("load", ROOT / "examples/berka/catalog.yaml", "--from", shared("data/berka"))
    assert done.returncode == 0, done.stderr
    return "berka"


@pytest.fixture
def stored_deal(server):
    """The question that asks for a deal in the server's home."""
    (server.home / "deals").mkdir(exist_ok=True)
    (path := server.home / "deals/falcon.json").write_text(json.dumps(CLEAN | {"target": "Falcon Freight"}))
    yield "Credit memo for Falcon Freight"
    path.unlink()


@pytest.fixture(scope="session")
def scripted():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="session")
def model_server(tmp_path_factory, scripted):
    """A second server, whose mind is the scripted model."""
    with Server(tmp_path_factory.mktemp("home"), f"--model={MODEL}", f"--model-url={scripted.url}", slots=3) as running:
        yield running


@pytest.fixture(scope="session")
def clickhouse(tmp_path_factory):
    with clickhouse_server(tmp_path_factory.mktemp("clickhouse")) as running:
        yield running


@pytest.fixture(scope="session")
def new_database():
    with postgres() as make:
        yield make
