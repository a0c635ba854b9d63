import ipaddress
import re
import shutil
import subprocess

from tests.support.server import IRIS
from tests.support.services import lacking


def test_a_default_run_connects_to_nothing_but_loopback_and_leaves_no_process(tmp_path):
    if not all(map(shutil.which, ("strace", "unshare", "ip"))):
        lacking("strace, unshare and ip")
    # Where the system allows it, in a namespace with no way out, so that a failure here leaks nothing.
    apart = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "--"]
    apart = apart if subprocess.run([*apart, "true"], capture_output=True).returncode == 0 else []
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg,execve,exit_group"
    traced = ["strace", "-f", "-s300", "--seccomp-bpf", "-e", calls, "-o", tmp_path / "calls"]
    command = [*apart, *traced, *IRIS, "ask", "Loan portfolio by branch Q4", "--home", tmp_path / "home"]
    # strace returns only when every descendant has ended.
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=240)
    assert done.returncode == 0, done.stderr
    log = (tmp_path / "calls").read_text()
    addresses = {ipaddress.ip_address(found) for found in re.findall(r'inet_(?:addr|pton)\([^"]*"([^"]+)"', log)}
    assert addresses
    assert [a for a in addresses if not (getattr(a, "ipv4_mapped", None) or a).is_loopback] == []
    scripts = set(re.findall(r'execve\(.*?"[^"]*/([^"/]+\.py)"', log))
    assert scripts == {"default_worker.py"}, "Ray started more than its workers"
    lines = log.splitlines()
    assert lines[-1].split()[0] == lines[0].split()[0], "something outlived the command"
