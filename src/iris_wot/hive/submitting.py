"""From what a user sends to a queued run."""

from iris_wot.documents import digest
from iris_wot.errors import Conflict, Invalid
from iris_wot.hive import following
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import RunRequest
from iris_wot.hive.users import User
from iris_wot.wot.runtime.ledger.run import Run


async def start(hive: Hive, user: User, request: RunRequest, key: str | None) -> Run:
    asked = digest(request.model_dump(exclude_defaults=True)) if key else ""
    # First, since what let a request in then may no longer hold: its data, the run that it follows, the queue.
    if key and (earlier := await hive.replay(user.name, key, asked)):
        return await hive.visible(earlier.id, user)
    _check(request)
    earlier = await hive.visible(request.follows, user) if request.follows else None
    if earlier and earlier.web:
        return await following.follow(hive, user, earlier, request.question, key, asked)
    hive.require_room()  # before a paper is read for a run that will be refused
    await hive.health.require()
    will = request.will or request.question
    run = Run(requester=user.name, will=will, scope=user.scope, request_key=key, request_digest=asked)
    return await hive.submit(await _prepare(hive, user, request, run, earlier))


def _check(request: RunRequest) -> None:
    given = [name for name in request.exclusive if getattr(request, name) is not None]
    if len(given) > 1:
        raise Invalid(f"A request takes {given[0]} or {given[1]}, and not both.")
    if request.inputs and not request.web:
        raise Invalid("`inputs` is for the members of a `web`.")


async def _prepare(hive: Hive, user: User, request: RunRequest, run: Run, earlier: Run | None) -> Run:
    run.web = request.web or ""
    if earlier:
        user.require_cover(earlier.scope, "follow it up", earlier.within)
        if earlier.active:
            raise Conflict("The run that this follows is still at work. Wait for it to end.")
        run.follows = earlier.id
        run.conversation = (earlier.conversation or earlier.id) if earlier.requester == user.name else ""
    if not request.is_heavy:
        return await _accept(hive, user, request, run, earlier)
    hive.workers.require_room(user.name)
    return await hive.workers.run(user.name, _accept, hive, user, request, run, earlier)


async def _accept(hive: Hive, user: User, request: RunRequest, run: Run, earlier: Run | None) -> Run:
    web = hive.webs.at(run.web)
    run = await web.accept(hive, user, request, run, earlier)
    run.within = await web.within(hive, run)
    return run
