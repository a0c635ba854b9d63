"""A follow-up to a run of a user's web. It can only be the answer to that run's question."""

from iris_wot.errors import Conflict
from iris_wot.hive import replies
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import User
from iris_wot.wot.runtime.ledger.run import Run, State

#: What a run that starts again keeps of the one that asked.
_KEPT = {"requester", "will", "web", "code", "version", "inputs", "files", "scope", "within", "forked_by"}


async def follow(hive: Hive, user: User, earlier: Run, answer: str, key: str | None, asked: str) -> Run:
    """The same run if it waits, and a new one if it ended on its question. `asked` is the digest of the request."""
    # Before the state is looked at, since the first sending has moved the run on.
    if key and (answered := await hive.ledger.read(replies.answered_by_key, user.name, key, asked)):
        return answered
    if earlier.state != State.NEEDS_INPUT:
        raise Conflict(
            f"This follows a run of {earlier.web} that is {earlier.state.replace('_', ' ')}, and waits for no answer. "
            "Start that web again with `web`, or leave out `follows` to ask a banking question."
        )
    if earlier.waiting:
        given = replies.Answer(answer=answer, sha256=earlier.waiting[1].sha256)
        return await replies.answer(hive, user, earlier.id, given, key, asked)
    replies.check_answer(user, earlier, answer)
    await hive.health.require()
    question, answer = earlier.message or "", answer.strip()
    same = await hive.webs.forked(hive, user, earlier, latest=False)
    run = Run(
        **same.model_dump(include=_KEPT),
        follows=earlier.id,
        # So that what it did before it asked is not done again.
        family=earlier.family or earlier.id,
        conversation=earlier.conversation or earlier.id,
        notes=(*earlier.notes, f"Question: {question}\nAnswer: {answer}"),
        answers=(*earlier.answers, (question, answer)),
        request_key=key,
        request_digest=asked,
    )
    return await hive.submit(run)
