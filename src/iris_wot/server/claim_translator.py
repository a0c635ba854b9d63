"""The model that `/check` may ask to translate a sentence into claims. Code still judges them."""

import json
from typing import Any

from iris_wot.hive.hive import Hive
from iris_wot.tracing.spans import recording, span
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.model import for_one_answer
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.ledger.transaction import Transaction

#: Its name under `model.members`.
CHECKER = "checker"


class ClaimTranslator:
    def __init__(self, hive: Hive, run: Run) -> None:
        self._hive, self._run = hive, run

    @classmethod
    def of(cls, hive: Hive, run: Run) -> "ClaimTranslator | None":
        return cls(hive, run) if hive.config.model.mind(CHECKER).model else None

    async def __call__(self, system: str, prompt: str, schema: dict[str, Any]) -> dict[str, Any]:
        """With no usable answer, the sentences stay unverifiable. The call is traced and charged to the run."""
        gateway, settings = self._hive.services["model"], self._hive.config.model
        conversation = for_one_answer(gateway, settings, CHECKER, system, schema, self._run.usage, "submit_claims")
        answer = {}
        with recording(self._run.id) as spans, span("check", {"gen_ai.agent.name": CHECKER}) as current:
            try:
                answer = (await conversation.ask(prompt)).answer
            except ModelFailure as failure:
                current.fail(str(failure))

        def charge(transaction: Transaction) -> None:
            run = transaction.run(self._run.id)
            run.usage += conversation.usage
            transaction.trace(run, json.dumps(spans))

        await self._hive.ledger.write(self._run.id, charge)
        return answer
