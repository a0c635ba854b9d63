import asyncio
import time

from pydantic import BaseModel

from iris_wot import Desk


class Baton(BaseModel):
    text: str
    at: float


async def run(desk: Desk) -> dict:
    at = time.time()
    if seconds := desk.inputs.get("seconds"):
        await asyncio.sleep(seconds)
    return {field: {"text": "x" * 2_000, "at": at} for field in desk.member.produces}
