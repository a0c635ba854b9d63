"""More than one machine: an existing Ray cluster of two nodes, PostgreSQL, and ClickHouse over TLS with caps."""

import shutil

import pytest
import yaml

from iris_wot.hive.clickhouse import connector
from iris_wot.home import Home
from iris_wot.wot.trust.vault import Vault
from tests.support.clickhouse import PASSWORD, clickhouse_url
from tests.support.server import DIAMOND, Server, assert_whole_trace, eventually, iris
from tests.support.services import drop_the_lock, two_nodes
from tests.support.shared import ROOT, shared


@pytest.fixture(scope="module")
def joined(tmp_path_factory, new_database):
    with two_nodes() as (address, environment, raylet), clickhouse_url(tmp_path_factory.mktemp("clickhouse")) as url:
        where = {"ray_address": address, "ledger_url": new_database(), "clickhouse_url": url}
        with Server(
            tmp_path_factory.mktemp("joined"), env=environment, runtime={"lease_seconds": 10}, **where
        ) as server:
            yield server, raylet


def test_the_main_job_keeps_nothing_in_the_home(joined):
    server, _ = joined
    assert server.cli("load", ROOT / "examples/berka/catalog.yaml", "--from", shared("data/berka")).returncode == 0
    run = server.user("analyst").ask("Loan count by region in 1997", catalog="berka")
    assert sum(row["loan_count"] for row in run["bag"]["data_result"]["rows"]) == 196, run["message"]
    assert server.user("reviewer").decide(run, "publish").json()["state"] == "published"
    assert server.owner.of(run, "bundle").content.startswith(b"PK")
    with server.engine().connect() as connection:
        eventually(lambda: not connection.exec_driver_sql("SELECT count(*) FROM outbox").scalar())
    assert_whole_trace(spans := server.owner.spans(run))
    assert "hop fetch -> generate" in {span["name"] for span in spans}
    assert not {"ledger.sqlite", "clickhouse"} & {path.name for path in server.home.iterdir()}


def test_a_table_of_the_clickhouse_server_is_drafted_and_asked_about(joined):
    server, _ = joined
    url = yaml.safe_load((server.home / "iris.yaml").read_text())["clickhouse_url"]
    with connector("", url.replace(f"iris:{PASSWORD}@", f"admin:{PASSWORD}@"))() as client:
        client.command(
            "CREATE OR REPLACE TABLE sales (day String, shop String, amount SimpleAggregateFunction(max, "
            "Decimal(9, 2)), tags Array(String)) ENGINE = ReplacingMergeTree ORDER BY (day, shop) "
            "SETTINGS max_bytes_to_merge_at_max_space_in_pool = 0"
        )
        client.command("INSERT INTO sales VALUES ('1965-01-05', 'Lyon', 99, []), ('1965-02-09', 'Lyon', 5.5, [])")
        client.command("INSERT INTO sales VALUES ('1965-01-05', 'Lyon', 10, [])")
        assert client.command("SELECT count() FROM sales") == 3
    done = server.cli("catalog", "draft", "sales", "--name=sales", "--answer=kind=flow", "--answer=currency=EUR")
    assert done.returncode == 0, done.stderr
    assert "Left out (Array(String) is no text, number or date): 'tags'" in " ".join(done.stdout.split())
    run = server.owner.ask("Amount in 1965", catalog="sales")
    assert [row["amount"] for row in run["bag"]["data_result"]["rows"]] == ["15.50"], run["message"]
    assert PASSWORD not in server.log


def test_a_second_server_is_refused_even_after_the_first_lost_its_lock(joined, tmp_path):
    server, _ = joined
    with server.engine().connect() as connection:
        drop_the_lock(connection)
    shutil.copy(server.home / "iris.yaml", tmp_path)
    done = iris("serve", "--port=0", "--home", tmp_path, env=server.env)
    assert (done.returncode, "Another server is using the ledger" in done.stderr) == (1, True), done.stderr
    assert server.owner.ask("Deposits by region")["state"] == "parked"


KEYED = """
import os
from iris_wot import Desk, Web

web = Web("keyed", mission="Use a key.", goal="second")

def use(desk: Desk) -> list:
    return [os.getpid(), desk.secrets["KEY"], desk.secrets["KEY"].upper()]

web.member(name="one", produces="first", secrets="KEY", own_host=True)(use)
web.member(name="two", produces="second", consumes="first", secrets="KEY", own_host=True)(use)
"""


def test_a_secret_reaches_a_host_on_another_node(joined, tmp_path):
    server, raylet = joined
    Vault.of(Home(server.home)).store("KEY", "far-away-key")
    (tmp_path / "web.py").write_text(KEYED)
    seen = server.owner.ask("Go", web=str(tmp_path))["bag"].values()
    assert [keys for _, *keys in seen] == [["[secret KEY]", "FAR-AWAY-KEY"]] * 2
    assert {pid for pid, *_ in seen} & {process.pid for process in raylet.children(recursive=True)}


def test_a_node_is_lost_in_the_middle_of_runs(joined, tmp_path):
    server, raylet = joined
    inputs = {"folder": str(tmp_path), "short": "wait", "longer": "wait"}
    runs = [server.owner.start("Go", web=str(DIAMOND), inputs=inputs) for _ in range(5)]
    eventually(lambda: len([*tmp_path.glob("*.short"), *tmp_path.glob("*.longer")]) == 10)
    node = [raylet, *raylet.children(recursive=True)]
    # A new host goes to the node that has the fewest, and this web needs two.
    workers = {int(pid) for log in tmp_path.iterdir() for pid in log.read_text().split()}
    assert workers & {process.pid for process in node}
    for process in node:
        process.kill()
    (tmp_path / "go").touch()
    for run in map(server.owner.wait, runs):
        assert (run["state"], len(run["hops"])) == ("parked", 5), run["message"]
        assert_whole_trace(server.owner.spans(run))
