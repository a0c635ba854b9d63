"""Ray on one machine, without the parts that `cluster.py` leaves out."""

from importlib.resources import files

from iris_wot.wot.runtime import cluster
from tests.support.server import DIAMOND, eventually


def test_what_a_member_prints_and_logs_reaches_the_server_s_log(server, tmp_path):
    run = server.owner.ask("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), "short": "speak"})
    eventually(
        lambda: f"printed in {run['id']}" in server.log and f"WARNING baton: logged in {run['id']}" in server.log
    )


def test_ray_knows_every_setting_that_it_is_given():
    """It passes over one that it does not know, and would again take a starved node for a dead one."""
    raylet = (files("ray") / "core/src/ray/raylet/raylet").read_bytes()
    settings = [name for name in cluster._ON_ONE_MACHINE if not name.isupper()]
    assert settings and [name for name in settings if f"{name}\0".encode() not in raylet] == []
