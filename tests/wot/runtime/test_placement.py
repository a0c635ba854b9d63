"""Which host a run goes to, and when a web gains one."""

from dataclasses import dataclass

import pytest

from iris_wot.wot.runtime.placement import Kind, choose, node_with_room, steps_aside, wants_another
from iris_wot.wot.runtime.settings import RuntimeSettings

SETTINGS = RuntimeSettings()


@dataclass
class Host:
    node: str = "here"
    load: int = 0
    started: bool = True
    busy: bool = False
    users: tuple = ()


def test_a_run_goes_to_the_least_loaded_host_that_has_started_and_ties_to_the_oldest():
    hosts = [Host(load=3), Host(load=1), Host(load=1), Host(started=False)]
    assert choose(hosts, Kind("web")) is hosts[1]


def test_a_suspect_shares_its_host_with_nothing():
    hosts = [Host(load=1), Host()]
    assert (choose(hosts, Kind("web", alone=True)) is hosts[1], choose(hosts[:1], Kind("web", alone=True))) == (
        True,
        None,
    )


@pytest.mark.parametrize(
    ("hosts", "wanted"),
    [
        ([Host(load=2, busy=True)], True),
        ([Host(load=500)], False),
        ([Host(load=1, busy=True)], False),
        ([Host(load=9, busy=True), Host(started=False)], False),
    ],
)
def test_a_web_gains_a_host_only_for_work_that_keeps_cores_busy(hosts, wanted):
    assert wants_another(hosts, SETTINGS) == wanted


def test_only_a_users_one_run_steps_aside_and_only_from_long_computations():
    def host(busy=True, since=0, load=1):
        return Host(load=load, busy=busy, users=[("ann", since)] * load)

    def steps(usual, aside=None, user="bob"):
        return steps_aside(usual, aside, [usual], user, now=10)

    assert steps(host()) and steps(host(), Host())
    assert not any([steps(host(), user="ann"), steps(host(busy=False)), steps(host(since=9.5))])
    assert not any([steps(host(load=3), host()), steps(host(), host(since=9.5, load=2))])


def test_hosts_spread_over_nodes_and_never_outnumber_their_cores():
    hosts = []
    while node := node_with_room(hosts, hosts, {"here": 1, "far": 3, "farther": 2}, SETTINGS):
        hosts.append(Host(node))
    assert [host.node for host in hosts] == ["here", "far", "farther", "far", "farther", "far"]
