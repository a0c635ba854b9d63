"""What a clean report sends to a model as its rows grow. The model is a script that gives the rules' own answers."""

import json
import os

import yaml

from benchmarks.measuring import Row, folder, parked
from tests.support.model import MODEL, ScriptedModel, calls
from tests.support.server import Server

SIZES = (10, 100, 1_000, 10_000)
QUESTION = "Sales by shop"


def load(server, home, size):
    catalog = {
        "format": 1,
        "name": f"shops{size}",
        "title": "Shops",
        "source": "A benchmark",
        "currency": "EUR",
        "as_of": "2025-12-31",
        "tables": {"sale": {"file": "sales.csv", "columns": {"day": "date", "shop": "text", "amount": "decimal"}}},
        "facts": {"sales": {"table": "sale", "kind": "flow", "date": "day", "dimensions": {"shop": "shop"}}},
        "dimensions": {"shop": {"label": "shop"}},
        "metrics": {
            "sales": {
                "label": "sales",
                "description": "Sales.",
                "fact": "sales",
                "kind": "sum",
                "unit": "money",
                "value": "amount",
            }
        },
    }
    (home / "catalog.yaml").write_text(yaml.safe_dump(catalog))
    (home / "sales.csv").write_text("day,shop,amount\n" + "".join(f"2025-06-01,S{n},{n + 1}00\n" for n in range(size)))
    done = server.cli("load", home / "catalog.yaml")
    assert done.returncode == 0, done.stderr
    return catalog["name"]


def rows():
    os.environ["IRIS_MODEL_KEY"] = "dummy"
    with folder() as home, ScriptedModel() as model:
        with Server(home) as server:
            names = [load(server, home, size) for size in SIZES]
            drafts = [parked(server.owner, QUESTION, catalog=name)["bag"]["report_content"] for name in names]
        minds = {"model": MODEL, "url": model.url, "members": {"architect": {"model": "rules"}}}
        counts, sizes = set(), []
        with Server(home, model=minds) as server:
            for name, draft in zip(names, drafts, strict=True):
                model.play(
                    interpret=[calls(submit_reading={"metrics": ["sales"], "dimensions": ["shop"]})],
                    generate=[calls(submit_report={k: draft[k] for k in ("title", "executive_summary", "sections")})],
                    charts=[calls(render_report={"charts": [s["chart_type"] for s in draft["sections"]]})],
                    compliance=[calls(submit_review={})],
                )
                counts.add(parked(server.owner, QUESTION, catalog=name)["usage"]["calls"])
                sizes.append(sum(len(json.dumps(body, ensure_ascii=False)) for _, body in model.requests))
    sent = "; ".join(f"{size / 1_000:.0f}k at {count:,} rows" for count, size in zip(SIZES, sizes, strict=True))
    return [
        Row("Model calls for a clean report", "at most 4", str(max(counts)), max(counts) <= 4),
        Row("Characters in all of those calls", "bounded", sent, sizes[-1] < 1.2 * sizes[-2]),
    ]
