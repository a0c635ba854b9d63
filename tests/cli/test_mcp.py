"""`iris mcp`, through the official client."""

import asyncio

from mcp import Client, StdioServerParameters

from iris_wot.cli.assistant import answer
from tests.support.server import IRIS

WHOAMI = """
from iris_wot import Web
web = Web("whoami", mission="Tell the scope.", goal="branches", inputs={"type": "object", "required": ["copies"]})

@web.member(produces="branches")
def tell(desk, inputs) -> list[str]:
    return desk.scope["branch"] * inputs["copies"]
"""


def test_an_assistant_lists_asks_and_checks_within_a_scope_and_cannot_publish(server):
    user = server.user("analyst", "reviewer", branch=["Lyon"])
    foreign = server.user("analyst").ask("Loan portfolio by branch Q4")
    arguments = [*IRIS[1:], "mcp", "--home", str(server.home)]

    async def session():
        async with Client(
            StdioServerParameters(command=IRIS[0], args=arguments, env={"IRIS_TOKEN": user.token})
        ) as mcp:

            async def call(tool, **given):
                result = await mcp.call_tool(tool, given)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await mcp.list_tools()).tools
            assert {tool.name for tool in tools} == {
                "list_metrics",
                "ask",
                "get_run",
                "check_prose",
                "tie_out",
                "list_webs",
                "start_web",
                "answer_question",
            }
            listed = await call("list_metrics")
            assert listed["scope"] == {"branch": ["Lyon"]} and "demo" in listed["catalogs"]
            assert {metric["name"]: metric["nature"] for metric in listed["metrics"]}["outstanding_balance"] == "stock"
            assert "demo" in await call("list_metrics", catalog="nowhere")

            assert "days_past_due" in {column["name"] for column in listed["columns"]} and "loans" in listed["followed"]
            assert (await call("ask", question="define the home book as outstanding balance of mortgages"))[
                "state"
            ] == "done"
            assert [each["name"] for each in (await call("list_metrics"))["definitions"]] == ["home book"]
            assert (await call("ask", question="home book"))["not_yet_governed"] == ["home book"]

            run = await call("ask", question="Loan portfolio by branch Q4")
            assert run["status"].startswith("Draft") and run["synthetic_data"]
            assert [row["branch"] for row in run["rows"]] == ["Lyon"]
            balance = run["rows"][0]["outstanding_balance"]
            for amount, verdict in ((balance, "supported"), (f"1{balance}", "contradicted")):
                text = f"Lyon had an outstanding balance of EUR {amount}."
                assert (await call("check_prose", run_id=run["run_id"], text=text))["verdict"] == verdict
            paper = "\n\n".join(f"Lyon had an outstanding balance of EUR {more}{balance}." for more in ("", "1"))
            tied = await call("tie_out", text=paper, period="2025-Q4")
            assert tied["status"].startswith("Draft") and [each["id"] for each in tied["numbers"]] == ["N2", "N1"]
            assert "ends with" in await call("tie_out", path=str(server.home / "server.json"), period="2025")
            assert "product" in (await call("ask", question="and by product?", follows=run["run_id"]))["reading"]
            assert (await call("ask", question="What is the weather?"))["state"] == "unsupported"
            assert "Error executing" in await call("get_run", run_id=foreign["id"])
            assert "pattern" in await call("check_prose", run_id=f"{run['run_id']}/decision?", text="")

    asyncio.run(session())
    held = answer({**foreign, "state": "held"})
    assert "Do not rely" in held["status"] and not {"rows", "summary"} & held.keys()


def test_an_assistant_starts_a_registered_web_as_its_user(server, tmp_path):
    (tmp_path / "web.py").write_text(WHOAMI)
    server.owner.post("/api/webs", json={"folder": str(tmp_path), "roles": ["engineer"]}).raise_for_status()
    user, arguments = server.user("engineer", branch=["Lyon"]), [*IRIS[1:], "mcp", "--home", str(server.home)]

    async def session():
        parameters = StdioServerParameters(command=IRIS[0], args=arguments, env={"IRIS_TOKEN": user.token})
        async with Client(parameters) as mcp:
            listed = (await mcp.call_tool("list_webs", {})).structured_content["webs"]
            assert [web["inputs"]["required"] for web in listed if web["name"] == "whoami"] == [["copies"]]
            wrong = await mcp.call_tool("start_web", {"web": "whoami", "will": "Say"})
            assert wrong.is_error and "copies" in wrong.content[0].text
            right = await mcp.call_tool("start_web", {"web": "whoami", "will": "Say", "inputs": {"copies": 2}})
            return right.structured_content

    told = asyncio.run(session())
    assert (told["state"], told["result"]) == ("parked", {"branches": ["Lyon", "Lyon"]})
    assert user.of({"id": told["run_id"]}).json()["requester"] == user.name


def test_an_assistant_learns_of_a_stored_deal_only_with_the_right(server, stored_deal):
    memo = server.owner.ask(stored_deal)
    arguments = [*IRIS[1:], "mcp", "--home", str(server.home)]
    user = server.user("analyst", "engineer")

    async def session():
        parameters = StdioServerParameters(command=IRIS[0], args=arguments, env={"IRIS_TOKEN": user.token})
        async with Client(parameters) as mcp:
            menu = (await mcp.call_tool("ask", {"question": "Credit memo"})).structured_content
            assert len(menu["choices"]) == 3 and "Falcon" not in str(menu)
            assert (await mcp.call_tool("get_run", {"run_id": memo["id"]})).is_error
            assert (await mcp.call_tool("ask", {"question": "Credit memo", "follows": memo["id"]})).is_error
            assert (await mcp.call_tool("check_prose", {"run_id": memo["id"], "text": "Leverage is 3x."})).is_error
            server.cli("user", "grant", user.name, "deals")
            assert "Falcon" in str((await mcp.call_tool("get_run", {"run_id": memo["id"]})).structured_content)

    asyncio.run(session())


def test_it_never_acts_as_the_owner_for_want_of_a_token(server):
    for arguments, told in (((), "Set IRIS_TOKEN"), (("--token", "x", "--url", server.url), "mistyped or revoked")):
        done = server.cli("mcp", *arguments)
        assert (done.returncode, done.stdout) == (1, "") and told in done.stderr
