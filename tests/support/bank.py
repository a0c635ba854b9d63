"""A small MCP server. `python bank.py JOURNAL` speaks on stdio, and with a listening socket's descriptor on HTTP."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

bank = MCPServer("bank", log_level="ERROR")


@bank.tool()
def balance(account: str) -> dict[str, int]:
    """An account's balance, in cents."""
    if account == "closed":
        raise ToolError("That account is closed.")
    return {"cents": 1_200, "pid": os.getpid()}


@bank.tool(name="payments.refund")
async def refund(ctx: Context, payment: str, cents: int, memo: str | None = "none given") -> dict[str, str]:
    """Pay a customer back."""
    if payment == "unfunded":
        raise ToolError("Insufficient funds.")
    with Path(sys.argv[1]).open("a") as journal:  # noqa: ASYNC230
        print(json.dumps(dict(ctx.request_context.params)), file=journal)
    if payment == "error":
        raise ToolError("The receipt could not be printed.")
    if payment == "crash":
        os._exit(1)
    if payment == "slow":
        await anyio.sleep_forever()
    return {"receipt": f"R-{payment}"}


@bank.tool()
def environment() -> dict[str, str]:
    print("The key is", os.environ.get("KEY"), file=sys.stderr, flush=True)
    return dict(os.environ)


@bank.tool()
def dig_in() -> list[int]:
    """From now on, neither it nor its child ends when its input does."""
    import atexit

    atexit.register(time.sleep, 600)
    return [os.getpid(), subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).pid]


def guarded(app):
    from starlette.responses import Response

    async def checking(scope, receive, send):
        let_in = scope["type"] != "http" or (b"authorization", b"Bearer " + os.environb[b"KEY"]) in scope["headers"]
        await (app if let_in else Response(status_code=401))(scope, receive, send)

    return checking


if __name__ == "__main__":
    if sys.argv[2:]:
        import uvicorn

        config = uvicorn.Config(guarded(bank.streamable_http_app()), log_level="error")
        uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[2]))])
    else:
        bank.run()
