import json
import re
import socket
from decimal import Decimal

import pytest

import iris_wot
from tests.support.server import iris
from tests.support.shared import ROOT, shared


def test_ask_shows_progress_and_writes_a_marked_draft(server, berka, tmp_path):
    done = server.cli("ask", "--catalog", berka, "Default rate by region in 1997", cwd=tmp_path)
    [report] = tmp_path.glob("iris-report-*-draft.html")
    assert (done.returncode, "generate -> charts" in done.stderr, "13.3%" in done.stdout) == (0, True, True)
    assert "DRAFT: not reviewed" in report.read_text()


def test_json_is_one_document_and_only_a_parked_run_exits_with_0(server):
    done = server.cli("ask", "Tell me a story", "--json")
    assert (done.returncode, json.loads(done.stdout)["state"]) == (1, "unsupported")
    done = server.cli("ask", "Deposits", "--catalog", "nope", "--json")
    assert (done.returncode, "demo" in json.loads(done.stdout)["error"]) == (1, True)
    done = server.cli("ask", "--json")
    assert (done.returncode, "Missing argument" in json.loads(done.stdout)["error"]) == (2, True)


def test_a_report_is_listed_traced_checked_and_published(server):
    run = server.owner.ask("Deposits by region \N{PARAGRAPH SEPARATOR}")
    short = run["id"][:8]
    assert short in server.cli("review").stdout
    amount = Decimal(run["bag"]["data_result"]["rows"][0]["deposit_balance"])
    waterfall = server.cli("trace", short, "--find", f"{amount:,}").stdout
    assert "invoke_agent fetch" in waterfall and "█" in waterfall and "found in iris.output" in waterfall
    checked = server.cli("check", short, "Deposits total €1.")
    assert (checked.returncode, "Verdict: contradicted" in checked.stdout) == (1, True)
    digest = re.search(r"--sha256 (\w+)", server.cli("review", short).stdout)[1]
    assert "another reviewer must publish" in server.cli("review", short, "publish", "--sha256", digest).stderr
    token = server.cli("user", "add", "committee", "--role", "reviewer").stdout.splitlines()[-1]
    assert "is published" in server.cli("review", short, "publish", "--sha256", digest, "--token", token).stdout


@pytest.mark.parametrize(
    ("flags", "variable", "told"),
    [(["--token", ""], "iris_secret", "empty"), ([], "", "empty"), ([], "iris_secret\n2", "Copy it again")],
)
def test_an_unusable_token_is_not_the_owner_and_is_not_shown(tmp_path, flags, variable, told):
    done = iris("runs", *flags, "--home", tmp_path, env={"IRIS_TOKEN": variable})
    assert (done.returncode, told in done.stderr, "iris_secret" in done.stderr) == (1, True, False)


def test_the_python_api_refuses_an_empty_token_and_strips_a_line_ending(server):
    with pytest.raises(iris_wot.IrisError, match="empty"), iris_wot.connect(server.home, token=""):
        pass
    with iris_wot.connect(server.home, token=f"{server.user('analyst').token}\r\n") as client:
        assert client.runs() == []


@pytest.mark.parametrize("url", ["", "iris.test", "http://", "http://127.0.0.1:x", "http://[::1]:99999", "http://a..b"])
def test_a_malformed_url_is_refused_before_any_request(url):
    with pytest.raises(iris_wot.IrisError, match="no server's URL"):
        iris_wot.Client(url, "token")


def test_design_check_starts_no_server(tmp_path):
    def check(path):
        done = iris("design", "check", path, "--json", "--home", tmp_path / "home")
        return done.returncode, json.loads(done.stdout)

    assert check(shared("reference/published-design.xml")) == (0, {"ok": True, "faults": []})
    status, found = check(shared("cases/designs/bad-orphan.xml"))
    assert (status, found["ok"], set(found["faults"][0])) == (1, False, {"code", "where", "message"})
    assert check(tmp_path / "absent.xml")[1]["faults"][0]["code"] == "unreadable"
    assert not (tmp_path / "home").exists()


def test_a_busy_port_and_a_busy_home_are_named(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = iris("serve", "--port", taken.getsockname()[1], "--home", tmp_path)
    assert (done.returncode, "already in use. Choose another with --port" in done.stderr) == (1, True)
    assert "already running" in server.cli("serve", "--port", "0").stderr


@pytest.mark.parametrize(
    ("config", "told"),
    [("slots: many", "slots: Input should be a valid integer"), ("modle: x", "modle: unknown key"), ("a: [", "YAML")],
)
def test_a_broken_configuration_reaches_the_user_who_asked(tmp_path, config, told):
    (tmp_path / "iris.yaml").write_text(config)
    done = iris("ask", "Deposits", "--home", tmp_path)
    assert (done.returncode, told in done.stderr) == (1, True)


def test_a_home_that_cannot_be_found_is_named():
    assert "Cannot use ~nobodyx/h as the home" in iris("key", "--home", "~nobodyx/h").stderr


def test_a_broken_catalog_is_named(server, tmp_path):
    (tmp_path / "catalog.yaml").write_text("name: broken\nmetrcs: {}\n")
    done = server.cli("load", tmp_path / "catalog.yaml")
    assert (done.returncode, "metrcs" in done.stderr) == (1, True)


def test_the_python_api_runs_a_web_with_all_six_patterns(server):
    will = "feat: simply export every report as a spreadsheet with real numbers\nfix: crash on start"
    with iris_wot.connect(server.home) as client:
        run = client.wait(client.run(ROOT / "examples/release-notes", will)["id"])
        assert json.loads(client.report(run["id"]))["notes"] == run["bag"]["notes"]
    assert (run["state"], run["lap"], len({hop["pattern"] for hop in run["hops"]})) == ("parked", 2, 6)
    assert run["bag"]["passages"][1] == "## Fixed\n- crash on start"
    assert "simply" not in run["bag"]["notes"]
