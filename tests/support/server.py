"""A real `iris serve`, driven from outside as its users drive it."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
import uuid

import httpx
import psutil
import yaml

from tests.support.shared import ROOT

IRIS = [sys.executable, "-m", "iris_wot"]
DIAMOND = ROOT / "tests" / "webs" / "diamond"


def iris(*arguments, cwd=None, env=None):
    command = [*IRIS, *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env={**os.environ, **(env or {})}, timeout=240
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Api(httpx.Client):
    def __init__(self, url, token):
        super().__init__(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=200, trust_env=False)
        self.token = token

    def start(self, question, **body):
        response = self.post("/api/runs", json={"question": question, **body})
        assert response.status_code == 202, response.text
        return response.json()

    def wait(self, run):
        run = self.get(f"/api/runs/{run['id']}", params={"wait": 180}).raise_for_status().json()
        assert run["state"] not in ("queued", "running")
        return run

    def ask(self, question, **body):
        return self.wait(self.start(question, **body))

    def of(self, run, part="", **params):
        return self.get(f"/api/runs/{run['id']}{part and '/'}{part}", params=params)

    def listing(self, page):
        """Every page of a list, since the shared server holds the runs of other tests too."""
        pages = [self.get(page).text]
        while f'?skip={len(pages) * 50}"' in pages[-1]:
            pages.append(self.get(page, params={"skip": len(pages) * 50}).text)
        return "".join(pages)

    def decide(self, run, decision, **body):
        body = {"decision": decision, "report_sha256": run["report_sha256"], **body}
        return self.post(f"/api/runs/{run['id']}/decision", json=body)

    def events(self, run, kind=None, after=None):
        headers = {} if after is None else {"Last-Event-ID": str(after)}
        text = self.get(f"/api/runs/{run['id']}/events", headers=headers).raise_for_status().text
        found = [json.loads(line[5:]) for line in text.splitlines() if line.startswith("data:")]
        return [event for event in found if kind in (None, event["type"])]

    def spans(self, run, prefix=""):
        return [s for s in self.of(run, "spans").raise_for_status().json()["spans"] if s["name"].startswith(prefix)]


class Server:
    def __init__(self, home, *flags, env=None, **config):
        self.home, self.flags, self.env = home, flags, env or {}
        (home / "iris.yaml").write_text(yaml.safe_dump(config))
        self.start()

    def start(self):
        address = self.home / "server.json"
        address.unlink(missing_ok=True)
        command = [*IRIS, "serve", "--port=0", f"--home={self.home}", *self.flags]
        with (self.home / "test.log").open("a") as log:
            self.process = psutil.Popen(command, stdout=log, stderr=log, env={**os.environ, **self.env})
        eventually(lambda: address.exists() or self.process.poll() is not None, 180)
        assert address.exists(), self.log
        found = json.loads(address.read_text())
        self.url, self.owner = found["url"], Api(found["url"], found["token"])

    @property
    def log(self):
        return (self.home / "test.log").read_text()

    def cli(self, *arguments, **options):
        return iris(*arguments, "--home", self.home, **{"cwd": self.home, **options})

    def engine(self):
        from iris_wot.hive.config import load_config
        from iris_wot.home import Home
        from iris_wot.wot.runtime.ledger.database import connect

        return connect(load_config(Home(self.home)).ledger(Home(self.home)))

    def user(self, *roles, rights=(), **scope):
        from iris_wot.hive.users import User, add_user

        name, engine = f"{roles[0]}-{uuid.uuid4().hex[:6]}", self.engine()
        api = Api(self.url, add_user(engine, User(name=name, roles=roles, rights=rights, scope=scope)))
        api.name = name
        engine.dispose()
        return api

    def actors(self, kind):
        """Its Ray actors of a kind, `Host` or `_Service`."""
        found = []
        for process in self.process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if "".join(process.cmdline()).startswith(f"ray::{kind}"):
                    found.append(process)
        return found

    def kill(self):
        """The whole stack at once, with no chance to tidy up."""
        everything = [self.process, *self.process.children(recursive=True)]
        for process in everything:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        eventually(lambda: not any(map(alive, everything)))

    def stop(self):
        if self.process.poll() is not None:
            return
        children = self.process.children(recursive=True)
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0, self.log
        except psutil.TimeoutExpired:
            self.kill()
            raise
        eventually(lambda: not any(map(alive, children)), 10)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@contextlib.contextmanager
def starved(server, share=1 / 6):
    """The whole stack gets this much of one core: it is pinned to one, and stopped for the rest of the time."""
    done, cores = threading.Event(), psutil.Process().cpu_affinity()

    def each(stack, act):
        for process in stack:
            with contextlib.suppress(psutil.Error, OSError):
                act(process)

    def pin(process, to):
        for thread in process.threads():
            os.sched_setaffinity(thread.id, to)

    def throttle():
        while not done.is_set():
            stack = [server.process, *server.process.children(recursive=True)]
            each(stack, lambda process: (pin(process, cores[:1]), process.suspend()))
            time.sleep(0.25 * (1 - share))
            each(stack, psutil.Process.resume)
            time.sleep(0.25 * share)
        each([server.process, *server.process.children(recursive=True)], lambda process: pin(process, cores))

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def assert_whole_trace(spans):
    ids = [span["span_id"] for span in spans]
    assert len(ids) == len(set(ids))
    assert [span["name"] for span in spans if span["parent_span_id"] not in ids] == ["run"]
