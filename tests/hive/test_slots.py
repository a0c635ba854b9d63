import asyncio

from iris_wot.hive.slots import Slots


async def admitted(count, users):
    """Who is at work at first, and in what order the others start as each ends."""
    slots, started, ends = Slots(count), [], []

    async def live(user):
        async with slots.take(user):
            started.append(user)
            ends.append(end := asyncio.Event())
            await end.wait()

    lives = [asyncio.create_task(live(user)) for user in users]
    await asyncio.sleep(0)
    first = "".join(started)
    for end in ends:
        end.set()
        for _ in range(3):
            await asyncio.sleep(0)
    await asyncio.gather(*lives)
    return first, "".join(started[len(first) :])


def test_one_users_burst_leaves_room_for_another():
    assert asyncio.run(admitted(8, "a" * 10 + "b")) == ("a" * 7 + "b", "aaa")


def test_a_free_slot_goes_to_whoever_holds_the_fewest():
    assert asyncio.run(admitted(2, "aaaab")) == ("aa", "baa")


def test_a_run_that_stops_waiting_costs_no_slot():
    async def scene():
        slots = Slots(1)

        async def live():
            async with slots.take("a"):
                return "done"

        async with slots.take("a"):
            gone, kept = asyncio.create_task(live()), asyncio.create_task(live())
            await asyncio.sleep(0)
            gone.cancel()
        return await kept, await live()

    assert asyncio.run(scene()) == ("done", "done")
