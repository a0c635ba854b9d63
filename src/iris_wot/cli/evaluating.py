"""`iris eval`."""

import contextlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, TokenOption, say
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound

if TYPE_CHECKING:
    from iris_wot.cli.scoring import Case
    from iris_wot.client import Client, Json

OUTCOMES = ("right", "declined", "wrong", "failed")


def evaluate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines: a question and what to expect, on each.")],
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="How many questions to ask at once.")] = 4,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Score a file of questions against what each expects. Exit 1 if any answer is wrong, or any run fails."""
    from iris_wot.cli.scoring import read_cases

    cases, results = read_cases(file), []
    with shared.server(home, token, model, model_url) as client:
        if missing := sorted({case.catalog for case in cases if not (case.web or case.deal)} - set(client.catalogs())):
            raise Invalid(f"{file} asks about {', '.join(missing)}, which this home lacks. Use `iris load` first.")
        pool = ThreadPoolExecutor(jobs)
        try:
            for result in pool.map(partial(_score, client), cases):
                results.append(result)
                shared.tell(f"{len(results)}/{len(cases)}  {result['outcome']:<8}  {result['question'][:80]}")
        finally:
            pool.shutdown(cancel_futures=True)
    counts = Counter(result["outcome"] for result in results)
    costs = [Decimal(result["usage"]["cost"]) for result in results if result["usage"].get("cost") is not None]
    score = {
        "total": len(results),
        **{outcome: counts[outcome] for outcome in OUTCOMES},
        "held": sum(result["state"] == "held" for result in results),
        "stood_in": sum(bool(result["stood_in"]) for result in results),
        "model_calls": sum(result["usage"].get("calls", 0) for result in results),
        "cost": f"{sum(costs):f}" if costs else None,
        "cases": results,
    }
    shared.say_json(score) if as_json else _describe(score)
    if counts["wrong"] or counts["failed"]:
        raise typer.Exit(1)


def _score(client: "Client", case: "Case") -> "Json":
    from iris_wot.cli.scoring import judge

    result = {"id": case.id, "kind": case.kind, "question": case.label}
    try:
        run = _start(client, case)
    except (Invalid, NotFound, Forbidden) as error:
        nothing: Json = {"run": None, "state": None, "reading": None, "stood_in": [], "usage": {}}
        return result | nothing | {"outcome": "failed", "reason": str(error)}
    # Rules stand in for a model that fails. Unless that is counted, a dead model would get their score.
    stood_in = sorted({event["agent"] for event in client.events(run["id"]) if event["type"] == "stood_in"})
    run = client.wait(run["id"])
    outcome, reason = judge(case, run)
    _withdraw(client, run)
    return result | {
        "run": run["id"],
        "state": run["state"],
        "reading": None if case.web else run["bag"].get("parsed_query", {}).get("reading"),
        "stood_in": stood_in,
        "usage": run["usage"],
        "outcome": outcome,
        "reason": reason,
    }


def _start(client: "Client", case: "Case") -> "Json":
    if case.web:
        return client.run(case.web, case.question, inputs=case.inputs)
    if case.deal is not None:
        return client.memo(case.deal)
    if case.pack is not None:
        return client.pack(case.pack, catalog=case.catalog)
    if case.query is not None:
        return client.query(case.query, catalog=case.catalog)
    turns: list[Json] = []
    try:
        for question in case.after:
            turns.append(client.wait(client.ask(question, catalog=case.catalog, follows=_last(turns))))
        return client.ask(case.question, catalog=case.catalog, follows=_last(turns))
    finally:
        for turn in turns:
            _withdraw(client, turn)


def _last(turns: list["Json"]) -> str | None:
    return turns[-1]["id"] if turns else None


def _withdraw(client: "Client", run: "Json") -> None:
    """Nothing of a test is left for a person to decide."""
    with contextlib.suppress(Conflict):
        if run["report_sha256"]:
            client.decide(run["id"], "refuse", run["report_sha256"], note="A test by `iris eval`, not for review.")
        elif run.get("approval") or run.get("asks"):
            client.cancel(run["id"])


def _describe(score: "Json") -> None:
    for case in (case for case in score["cases"] if case["outcome"] != "right"):
        run = f", run {case['run'][:8]}" if case["run"] else ""
        say(f"\n{case['outcome'].upper()} ({case['id']}{run}): {case['question']}\n  {case['reason']}")
        if case["reading"]:
            say(f"  Read as: {case['reading']}")
    others = ", ".join(f"{score[outcome]} {outcome}" for outcome in OUTCOMES[1:])
    say(f"\n{score['right']} of {score['total']} right ({score['right'] / score['total']:.1%}); {others}.")
    if score["held"]:
        say(f"Compliance held {score['held']} report(s).")
    if score["model_calls"]:
        say(f"{score['model_calls']:,} model calls" + (f", costing {score['cost']}." if score["cost"] else "."))
    if score["stood_in"]:
        say(f"The rules stood in for the model in {score['stood_in']} run(s), so this score is not the model's alone.")
