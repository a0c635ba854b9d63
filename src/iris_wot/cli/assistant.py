"""The tools of `iris mcp`. None of them decides on a report or a call, whatever the roles of the token."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from iris_wot.client import Client, Json
from iris_wot.client_types import Run
from iris_wot.errors import Invalid, IrisError
from iris_wot.warehouse.result import rows_are_partial
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO

#: Under the minute after which many clients give up on a call.
WAIT_SECONDS = 45
MAX_ROWS = 200
#: A matrix, a roll-forward or a set of curves misleads if it is cut, so more of it is given.
MAX_MOVEMENT_ROWS = 2_000
MAX_RESULT_CHARS = 50_000

_INSTRUCTIONS = (
    "IRIS answers banking questions from governed metrics, and checks every figure. Use list_metrics to see what can "
    "be asked, and ask for the answer. Before you state a figure or a comparison in your own words, pass the sentence "
    "to check_prose. Always pass on an answer's `status`. Only a person can publish a report, in IRIS itself. "
    "list_webs gives the bank's own workflows, which start_web starts."
)
_WITHHELD = "Some groups are withheld or left out. Say nothing of every group, no group, the highest or a count."
_RESTRICTED = "This took the right to records. Pass it only to those who have that right."
_STATUS = {
    "queued": "Still at work. Call get_run with this run_id.",
    "running": "Still at work. Call get_run with this run_id.",
    "needs_input": "The question has several readings. Ask again with one of `choices`, and this run_id as `follows`.",
    "done": "Done, with no report. Pass `message` on.",
    "parked": "Draft: checked by IRIS, and not yet reviewed by a person.",
    "held": "Held by compliance. Do not rely on its figures.",
    "refused": "Refused at review. Do not rely on it.",
    "published": "Published: a reviewer has approved it.",
}
_WEB_STATUS = _STATUS | {
    "awaiting_approval": "It waits for a reviewer to approve an action. Call get_run later, and do not start it again.",
    "needs_input": "Put the question in `message` to the user, and pass their own answer to answer_question.",
    "parked": "Draft: not yet reviewed by a person.",
    "held": "Held: it did not pass the web's own review. Do not rely on it.",
}
_NO_ANSWER = "There is no answer. `message` says why."
_PAPERS = (".docx", ".pptx", ".md", ".txt")
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)

RunId = Annotated[str, Field(pattern="^[0-9a-f]{32}$", description="The run_id that `ask` gave.")]


def offer(client: Client) -> MCPServer[Any]:
    server = MCPServer[Any]("iris", instructions=_INSTRUCTIONS, version=version("iris-wot"), log_level="WARNING")

    @server.tool(annotations=_READS)
    def list_metrics(catalog: Annotated[str, Field(pattern=r"^\w[\w.-]*$")] = "demo") -> dict[str, Any]:
        """The metrics of a catalog that this user may ask about, each with its definition, dimensions and dates.

        `columns` are what a median, a band, a filter on records or a vintage can be of. `followed` are the records
        that have migrations and roll-forwards, and `ordered` the dimensions that take a range. `definitions` are the
        saved names. `catalogs` names those that are open to this user.
        """
        with _told():
            saved = {"definitions": client.definitions(catalog)["definitions"]}
            return {"catalogs": client.catalogs()} | client.metrics(catalog) | saved

    @server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))
    def ask(question: str, catalog: str | None = None, follows: RunId | None = None) -> dict[str, Any]:
        """Answer a banking question in English or French, such as "NPL ratio by branch last quarter".

        Ask for any analysis in words, and do no arithmetic yourself: a ratio ("provisions as a percentage of
        outstanding balance"), a share, a median, a growth, a running total, an HHI, bands, a rank within groups, a
        list, a migration ("stage migration matrix Q3"), a roll-forward or vintage curves. To save a name, send "call
        this the sound book" with `follows`, "define X as ..." or "X means Y"; "forget X" removes it.

        Gives how it was read, the rows and a checked summary, or why there is no answer. Amounts are in base units,
        and rates are fractions. `follows` makes it a follow-up to an earlier run. The report joins the review queue.
        If a run stops on a doubt about imported data, ask the user, and send their choice with `follows`: it is kept.
        """
        with _told():
            return get_run(client.ask(question, catalog=catalog, follows=follows)["id"])

    @server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))
    def tie_out(
        period: Annotated[str, Field(description="What the paper is about, such as 2026-Q3.")] = "",
        path: Annotated[str, Field(description="A .docx, .pptx, .md or .txt file on this machine.")] = "",
        text: Annotated[str, Field(description="Or the paper itself, in Markdown.")] = "",
        catalog: str | None = None,
    ) -> dict[str, Any]:
        """Hold each number of a paper against the data. Give either `path` or `text`.

        Each number is `proved` (its whole sentence is), `tied` (it equals the figure in its `reading`, and the words
        around it are unchecked), `differs` (the data has `shown`) or `untied` (nothing is known of it). Those that
        differ come first. Pass on `unread`, which says what was not read. The tie-out joins the review queue.
        """
        with _told():
            if bool(path) == bool(text):
                raise Invalid("Give either `path` or `text`.")
            if path and Path(path).suffix.lower() not in _PAPERS:
                raise Invalid(f"A paper's name ends with one of {', '.join(_PAPERS)}.")
            if path:
                return get_run(client.tie_out(path, period=period, catalog=catalog)["id"])
            content = text.encode(errors="replace")
            return get_run(client.tie_out("paper.md", period=period, catalog=catalog, content=content).id)

    @server.tool(annotations=_READS)
    def list_webs() -> dict[str, Any]:
        """The bank's own workflows that this user may start, each with its `mission` and the schema of its `inputs`."""
        with _told():
            webs = (web for web in client.webs() if web["may_start"])
            return {"webs": [{key: web[key] for key in ("name", "version", "mission", "inputs")} for web in webs]}

    @server.tool(annotations=ToolAnnotations(destructive_hint=True, open_world_hint=True))
    def start_web(
        web: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$", description="A name that list_webs gave.")],
        will: Annotated[str, Field(description="What the user wants of it, in their words.")],
        inputs: dict[str, Any] | None = None,
    ) -> dict[str, Any]:
        """Start one of the bank's own workflows as this user. It may act on other systems, so start it once.

        Gives its `result`, or where it stands. Only a person can approve an action that it waits for, in IRIS itself.
        """
        with _told():
            return get_run(client.run(client.web(web)["name"], will, inputs=inputs).id)

    @server.tool(annotations=ToolAnnotations(destructive_hint=True, open_world_hint=True))
    def answer_question(
        run_id: RunId,
        answer: Annotated[str, Field(description="What the user answered, in their words. Never make one up.")],
        question_id: Annotated[str | None, Field(description="Pass it on if the run gave one.")] = None,
    ) -> dict[str, Any]:
        """Give the user's answer to a run that is `needs_input`. It goes on, perhaps under a new run_id.

        This approves nothing.
        """
        with _told():
            return get_run(client.answer(run_id, answer, sha256=question_id).id)

    @server.tool(annotations=_READS)
    def get_run(run_id: RunId) -> dict[str, Any]:
        """The answer to an earlier question, and where its review stands."""
        with _told():
            run = client.wait(run_id, seconds=WAIT_SECONDS)
            if run.web:
                return _outcome(client, run)
            if run["state"] in ("parked", "published") and run["bag"].get("parsed_query", {}).get("job") == "tieout":
                return answer(run, with_rows=False) | _urgent_first(client.numbers(run_id))
            return answer(run)

    @server.tool(annotations=_READS)
    def check_prose(run_id: RunId, text: str) -> dict[str, Any]:
        """Check each claim of a text against a run's data: supported, contradicted or unverifiable, with the reason.

        Each of its `numbers` is proved, tied to the figure that its words name, differs from that figure, or untied.
        """
        with _told():
            return client.check(run_id, text)

    return server


def answer(run: Json, with_rows: bool = True) -> Json:
    """What an assistant needs of a run. The text and rows of one that failed a check or a review are left out."""
    bag = run["bag"] if run["catalog"] else {}
    told = {
        "run_id": run["id"],
        "state": run["state"],
        "status": _STATUS.get(run["state"], _NO_ANSWER),
        "message": run["message"],
        "choices": run["choices"],
        "reading": bag.get("parsed_query", {}).get("reading"),
        "assumptions": bag.get("parsed_query", {}).get("assumptions"),
        "findings": [finding["issue"] for finding in run["findings"]],
    }
    if with_rows and run["state"] in ("parked", "published"):
        content, rows = bag.get("report_content", {}), bag.get("data_result", {}).get("rows", [])
        summary, columns = bag.get("data_summary", {}), bag.get("data_result", {}).get("columns", ())
        summaries = [part["summary"] for part in summary.get("parts", ())] or [summary]
        catalog = summaries[0].get("catalog") or {}
        most = MAX_MOVEMENT_ROWS if {FROM, TO, LINE, AGE} & set(columns) else MAX_ROWS
        own = {name: each for name in columns if (each := catalog.get("metrics", {}).get(name))}
        told |= {
            "title": content.get("title"),
            "summary": content.get("executive_summary"),
            "currency": catalog.get("currency"),
            "synthetic_data": catalog.get("synthetic"),
            "columns": {name: _column(each) for name, each in own.items()},
            "rows": rows[:most],
            "rows_left_out": len(rows[most:]),
            "not_yet_governed": [each["label"]["en"] for each in own.values() if each.get("derived", {}).get("by")],
            "restricted": _RESTRICTED * any(each.get("restricted") for each in summaries),
            "withheld": _WITHHELD * rows_are_partial(bag.get("data_summary", {})),
        }
    return {key: value for key, value in told.items() if value}


def _outcome(client: Client, run: Run) -> Json:
    """Of a user's web: what a reviewer would be shown, and nothing else of its bag."""
    told: Json = {"run_id": run.id, "state": run.state, "web": run.web, "version": run.version, "message": run.message}
    told |= {"status": _WEB_STATUS.get(run.state, _NO_ANSWER), "choices": run.choices, "approval": run.approval}
    told["question_id"] = run.asks and run.asks.sha256
    if run.state in ("parked", "published"):
        text = client.report(run.id).decode(errors="replace")
        told["result"], told["result_is_cut"] = text[:MAX_RESULT_CHARS], len(text) > MAX_RESULT_CHARS
        with suppress(ValueError):
            told["result"] = json.loads(text[:MAX_RESULT_CHARS])
    return {key: value for key, value in told.items() if value}


def _urgent_first(found: Json) -> Json:
    numbers = sorted(found["numbers"], key=lambda each: ("differs", "untied", "tied", "proved").index(each["status"]))
    kept = [{key: value for key, value in each.items() if value} for each in numbers[:MAX_ROWS]]
    return found | {"numbers": kept, "numbers_left_out": len(numbers[MAX_ROWS:])}


def _column(metric: Json) -> Json:
    return {"label": metric["label"]["en"], "unit": metric["unit"], "definition": metric["description"]["en"]}


@contextmanager
def _told() -> Iterator[None]:
    try:
        yield
    except IrisError as error:
        raise ToolError(str(error)) from None
