"""One user's small question, alone and beside eight of another user's heaviest requests of each kind."""

import contextlib
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measuring import GB, QUESTION, Row, folder, parked, pss, seconds
from tests.support.server import Server

AT_ONCE = 8
GROUPS = 49_000
SAMPLES = 15
SENTENCE = "The balance of Town{0} was {0}.5 million, above that of Town{1}, and it rose by {1}% on the month before. "


def book(groups, months=(3,)):
    rows = (f"2024-{m:02}-31,Town{n % 250},Plan{n // 250},{n % 9973 + m}.25" for m in months for n in range(groups))
    return "\n".join(["date,branch,product,balance", *rows]).encode()


def bring(api, name, content):
    given = {"name": name, "filename": "book.csv", "answer": ["currency=EUR"], "replace": True}
    return api.post("/api/imports", params=given, content=content)


def heaviest(api):
    assert bring(api, "wide", book(GROUPS)).json()["loaded"]
    wide = parked(api, "Balance by branch and product", catalog="wide")
    at, text = f"/api/runs/{wide['id']}", "".join(SENTENCE.format(n, n + 1) for n in range(240))[:20_000]
    paper, large = "\n\n".join([text[:1_900]] * 10).encode(), book(GROUPS, (1, 3, 5, 7, 8, 10, 12))

    def tie_out():
        sent = api.post("/api/tieouts", params={"catalog": "wide", "period": "2024-03"}, content=paper)
        return api.get(f"/api/runs/{sent.json()['id']}", params={"wait": 180}) if sent.is_success else sent

    return {
        "checks": lambda: api.post(f"{at}/check", json={"text": text}),
        "rechecks": lambda: api.post(f"{at}/recheck"),
        "workbooks": lambda: api.get(f"{at}/export", params={"format": "xlsx"}),
        "PDFs": lambda: api.get(f"{at}/export", params={"format": "pdf"}),
        "reads": lambda: api.get(at),
        "imports": lambda: bring(api, "large", large),
        "tie-outs": tie_out,
        "reports": lambda: api.of(api.start("Balance by branch and product", catalog="wide"), wait=180),
    }


@contextlib.contextmanager
def keeping_up(request):
    """Eight at all times. One that is turned away for a limit is sent again after a second."""
    done = threading.Event()

    def again():
        while not done.is_set():
            reply = request()
            assert reply.is_success or reply.status_code == 429, reply.text
            done.wait(0 if reply.is_success else 1)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        senders = [pool.submit(again) for _ in range(AT_ONCE)]
        try:
            yield
        finally:
            done.set()
        for sender in senders:
            sender.result()


def sample(server, api):
    """The question's times, the slowest health check, and the most memory."""
    times, health, memory = [], [], []
    for _ in range(SAMPLES):
        time.sleep(0.2)
        times.append(seconds(parked, api, QUESTION))
        health.append(seconds(lambda: api.get("/healthz").raise_for_status()))
        memory.append(pss(server))
    return times, max(health), max(memory)


def rows(kinds=()):
    with folder() as home, Server(home) as server:
        small, requests = server.user("analyst"), heaviest(server.user("analyst"))
        parked(small, QUESTION)
        alone, beside = statistics.median(sample(server, small)[0]), {}
        for kind in kinds or requests:
            with keeping_up(requests[kind]):
                beside[kind] = sample(server, small)
    ratios = {kind: statistics.median(times) / alone for kind, (times, _, _) in beside.items()}
    slowest, health, memory = (max(each) for each in zip(*((max(t), h, m) for t, h, m in beside.values()), strict=True))
    found = ", ".join(f"{kind} {ratio:.1f}" for kind, ratio in ratios.items())
    found = f"{alone:.2f} s alone; times that, beside {found}; slowest {slowest:.2f} s"
    found += f"; slowest `/healthz` {health:.2f} s; at most {memory / GB:.1f} GB"
    measure = "A small question beside another user's eight heaviest requests"
    return [Row(measure, "at most 5 times its time alone", found, max(ratios.values()) <= 5)]
