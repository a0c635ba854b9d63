"""Real services for the tests of more than one machine. Each is started here, on loopback, and ended by its id."""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

from iris_wot.wot.runtime import cluster
from tests.support.server import eventually

HERE = Path(__file__).parent
#: The session that holds a ledger's lock.
HOLDER = (
    "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@contextlib.contextmanager
def running(command, **options):
    process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)
    try:
        yield process
    finally:
        for each in [*process.children(recursive=True), process] if process.poll() is None else ():
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


@contextlib.contextmanager
def postgres():
    """Gives a function that makes a new database and returns its URL. The server listens on a socket in its folder."""
    import psycopg

    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        lacking("PostgreSQL")
    user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}  # it refuses to run as root
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        if user:
            shutil.chown(folder, "nobody")
        subprocess.run(
            [found, "-D", f"{folder}/data", "-U", "iris", "-A", "trust", "-E", "UTF8", "-N"],
            check=True,
            capture_output=True,
            **user,
        )

        def admin():
            with contextlib.suppress(psycopg.OperationalError):
                return psycopg.connect(host=folder, user="iris", dbname="postgres", autocommit=True)

        def database():
            name = f"t{uuid.uuid4().hex}"
            with eventually(admin) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgresql://iris@/{name}?host={folder}"

        command = [Path(found).with_name("postgres"), "-D", f"{folder}/data", "-k", folder, "-h", ""]
        with running(command, stderr=subprocess.DEVNULL, **user) as server:
            yield database
            server.send_signal(2)
            server.wait(30)


def drop_the_lock(connection):
    """Ends the session that holds the ledger's lock, as a restart of PostgreSQL does, and waits for the next."""
    lost = connection.exec_driver_sql(HOLDER).scalar_one()
    connection.exec_driver_sql(f"SELECT pg_terminate_backend({lost})")
    eventually(lambda: connection.exec_driver_sql(HOLDER).scalar() not in (None, lost))


@contextlib.contextmanager
def two_nodes():
    """Gives the address, the environment that a server needs to join, and the second node's raylet."""
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="ray") as folder:
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        environment = cluster._ALWAYS | cluster._ON_ONE_MACHINE | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
        private = {**os.environ, **environment, "HOME": folder, "RAY_TMPDIR": folder}
        with running([sys.executable, "-P", HERE / "ray_nodes.py"], env=private) as nodes:
            address, raylet = nodes.stdout.readline().split()
            yield address, environment, psutil.Process(int(raylet))
