from iris_wot.wot.runtime.placement import Placement
from iris_wot.wot.runtime.settings import RuntimeSettings

ONE, TWO, THREE = (("run", visit, 1) for visit in (1, 2, 3))


class Bench:
    def __init__(self, **settings):
        self.now = 0
        self.placement = Placement(RuntimeSettings(lease_seconds=10, **settings), lambda: self.now)

    def after(self, seconds, **beats):
        for _ in range(seconds):
            self.now += 1
            for host, keys in beats.items():
                self.placement.beat(host, keys)
            due = self.placement.overdue()
        return due


def test_replicas_come_with_load_up_to_their_limit():
    placement = Bench(replica_load=2, replicas=3).placement
    hosts = []
    for visit in range(9):
        hosts.append(placement.place(("run", visit, 1), "a", 0))
        placement.beat(hosts[-1], [], busy=True)
    assert hosts[0] == hosts[1] != hosts[2]
    assert sorted(hosts.count(host) for host in set(hosts)) == [3, 3, 3]


def test_hops_that_only_wait_bring_no_replica():
    placement = Bench(replica_load=2).placement
    assert len({placement.place(("run", visit, 1), "a", 0) for visit in range(9)}) == 1


def test_an_actor_cannot_retire_with_a_hop_on_its_way_and_gets_none_afterwards():
    placement = Bench().placement
    host = placement.place(ONE, "a", 0)
    assert not placement.retire(host)
    placement.release([ONE])
    assert placement.retire(host)
    placement.beat(host, [])
    assert placement.place(TWO, "a", 0) != host


def test_heartbeats_keep_a_lease_and_silence_ends_it():
    bench = Bench()
    host = bench.placement.place(ONE, "a", 0)
    assert bench.after(60, **{host: [ONE]}) == {}
    assert bench.after(11) == {ONE: True}
    assert bench.placement.beat(host, [ONE]) == [ONE]


def test_a_hop_that_never_arrives_is_due_though_its_actor_lives():
    bench = Bench()
    host = bench.placement.place(ONE, "a", 0)
    assert bench.after(12, **{host: []}) == {ONE: True}


def test_a_starting_actor_gets_longer():
    bench = Bench()
    bench.placement.place(ONE, "a", 0)
    assert (bench.after(39), bench.after(2)) == ({}, {ONE: True})


def test_the_committers_own_pause_or_restart_is_nobodys_lapse():
    bench = Bench()
    bench.placement.beat(bench.placement.place(ONE, "a", 0), [ONE])
    bench.now += 3_600
    assert bench.placement.overdue() == {}
    bench.placement.inherit(TWO, "a", 0, abandoned=True)
    assert bench.placement.overdue() == {TWO: False}


def test_suspects_run_one_at_a_time_apart_from_the_rest():
    placement = Bench().placement
    placement.place(ONE, "a", 1)
    placement.lose(placement.place(TWO, "a", 1))
    due = placement.overdue()
    assert len(due) == 1
    placement.release(due)
    alone = placement.place(("run", 9, 3), "a", 2)
    assert placement.overdue() == {}
    assert placement.place(THREE, "a", 0) != alone
