"""Checks of an installation, each with what was found or what to do. None starts a server or calls a model."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version

import httpx
import psutil
from sqlalchemy import func, select

from iris_wot.errors import IrisError, Unavailable
from iris_wot.hive.bundle.keys import signing_key
from iris_wot.hive.clickhouse import connector
from iris_wot.hive.config import Config, load_config
from iris_wot.home import Home
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.locks import is_free, lock
from iris_wot.server.clickhouse_grants import try_a_write
from iris_wot.wot.agent import providers
from iris_wot.wot.architect.brief import verify_code
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import connect

_GB = 2**30
_LEAST_DISK, _LEAST_MEMORY = 1 * _GB, 3 * _GB
_MOST_BACKLOG = 10_000


@dataclass(frozen=True)
class Result:
    check: str
    ok: bool
    message: str


def examine(home: Home) -> Iterator[Result]:
    yield _try("versions", _versions)
    yield _try("machine", _machine, home)
    yield _try("home", _home, home)
    yield _try("server", _server, home)
    try:
        config = load_config(home)
    except IrisError as error:
        yield Result("configuration", False, str(error))
        return
    yield Result("configuration", True, str(home.config) if home.config.exists() else "the defaults")
    yield _try("ledger", _ledger, home, config)
    yield _try("clickhouse", _clickhouse, home, config)
    yield _try("ray", _ray, config)
    yield _try("model", _model, config)
    yield _try("members", _members, config)
    yield _try("templates", _templates, home, config)


def _try(name: str, check: Callable[..., str], *arguments: object) -> Result:
    try:
        return Result(name, True, check(*arguments))
    except Exception as error:
        return Result(name, False, str(error)[:500] or type(error).__name__)


def _versions() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("iris-wot", "ray", "chdb", "anthropic"))
    return f"Python {sys.version.split()[0]}, {libraries}"


def _machine(home: Home) -> str:
    disk, memory = shutil.disk_usage(home.root).free, psutil.virtual_memory().total
    found = f"{os.cpu_count()} cores, {memory / _GB:.1f} GB of memory, {disk / _GB:.1f} GB free for the home"
    if disk < _LEAST_DISK or memory < _LEAST_MEMORY:
        raise Unavailable(f"{found}. IRIS needs {_LEAST_MEMORY // _GB} GB of memory and {_LEAST_DISK // _GB} GB free.")
    return found


def _home(home: Home) -> str:
    if not os.access(home.root, os.W_OK):
        raise Unavailable(f"{home.root} cannot be written. Give it to this user, or name another --home.")
    home.require_whole()
    if open_to_others := [str(key) for key in home.keys.glob("*") if key.stat().st_size and key.stat().st_mode & 0o007]:
        raise Unavailable(f"Other users can read {', '.join(open_to_others)}. Run chmod 600 on each.")
    if any(home.keys.glob("*.pem")):
        signing_key(home)
    return str(home.root)


def _server(home: Home) -> str:
    if is_free(home.lock, shared=True):
        return "not running; a command starts one when it needs it"
    try:
        url = json.loads(home.address.read_bytes())["url"]
        httpx.get(f"{url}/healthz", trust_env=False).raise_for_status()
    except (FileNotFoundError, httpx.HTTPError):
        raise Unavailable("A server holds this home and does not answer. It may be starting; see its log.") from None
    return f"answers at {url}"


def _ledger(home: Home, config: Config) -> str:
    if not (config.ledger_url or home.ledger.exists()):
        return "SQLite, made on first use"
    engine = connect(config.ledger(home))
    try:
        with engine.connect() as connection:
            sqlite = engine.dialect.name == "sqlite"
            if sqlite and (damage := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
                raise Unavailable(f"The ledger is damaged ({damage}). Restore a backup.")
            runs, backlog = (
                connection.execute(select(func.count()).select_from(table)).scalar_one()
                for table in (tables.runs, tables.outbox)
            )
    finally:
        engine.dispose()
    if backlog > _MOST_BACKLOG:
        raise Unavailable(f"The spans of {backlog:,} commits wait in the ledger. Check that ClickHouse takes writes.")
    return f"{'SQLite' if sqlite else 'PostgreSQL'}, format {tables.REVISION}, {runs:,} runs"


def _clickhouse(home: Home, config: Config) -> str:
    if url := config.clickhouse():
        with connector("", url)() as client:
            try_a_write(client)
            transport = "over TLS" if client.uri.startswith("https:") else "with no TLS"
            return f"a server, version {client.server_version}, {transport}; it takes writes"
    # One process at a time can open the embedded engine's folder.
    if (held := lock(home.lock)) is None:
        return "embedded, and held by the server"
    with held, connector(str(home.clickhouse), None)() as client:
        return f"embedded, version {client.server_version}"


def _ray(config: Config) -> str:
    if not config.ray_address:
        return "started with the server, on loopback"
    if not (config.ledger_url and config.clickhouse_url):
        raise Unavailable("With ray_address set, also set ledger_url and clickhouse_url, so that no node holds state.")
    if os.environ.get("RAY_AUTH_MODE", "token") != "token":
        raise Unavailable("RAY_AUTH_MODE is not `token`, so whoever reaches the cluster can run code on it.")
    return f"joins {config.ray_address} with token authentication; not contacted"


def _model(config: Config) -> str:
    model = config.model
    if not model.models:
        return "none: the rules do the work, and nothing leaves the machine"
    if fault := providers.fault(model, providers.key_for(model)) or providers.missing_extra(model):
        raise Unavailable(fault)
    return f"{', '.join(sorted(model.models))} at {model.url.host if model.url else model.provider}; not called"


def _templates(home: Home, config: Config) -> str:
    paths = [config.templates.path(form, home) for form in ("docx", "pptx")]
    if not any(paths):
        return "none: Word and PowerPoint exports are in IRIS's own style"
    from iris_wot.reports.document.office import slide_layouts, word

    word.blank(paths[0])
    deck = slide_layouts.blank(paths[1])
    used = f"; slides use the layouts {deck.cover.name!r} and {deck.content.name!r}" if paths[1] else ""
    return ", ".join(str(path) for path in paths if path) + used


def _members(config: Config) -> str:
    web = BankingWeb(generated_charts=config.charts == "generated").web
    verify_code(web)
    return f"{len(web.members)} load, with their code"
