"""The process in which the server has a web's code run, to read its contracts and to check inputs.

It reads lines of JSON and answers each with one. The first holds the snapshot, and each later one a run's inputs.
"""

import base64
import json
import os
from typing import Any

from iris_wot.errors import IrisError
from iris_wot.wot.agent.fields import schema_of
from iris_wot.wot.architect.inputs import admitted
from iris_wot.wot.architect.loading import compiled
from iris_wot.wot.design.code import describe
from iris_wot.wot.design.snapshot import Snapshot


def main() -> None:
    # What the web's code prints goes to the server's log, and it reads nothing.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for asked in map(json.loads, requests):
        reply: dict[str, Any]
        try:
            if "snapshot" in asked:
                web = compiled(Snapshot(asked["sha256"], base64.b64decode(asked["snapshot"])))
                reply = {
                    "web": web.model_dump(mode="json", exclude={"pinned"}),
                    "pinned": web.pinned and web.pinned.hex(),
                    "schema": None if web.brief.inputs is None else schema_of(web.brief.inputs),
                }
            else:
                reply = {"inputs": admitted(web.brief, asked["inputs"], asked["attached"])}
        except IrisError as error:
            reply = {"fault": str(error)}
        except Exception as error:
            reply = {"fault": f"The web's code failed. {describe(error)}"}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
