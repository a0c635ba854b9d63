"""A client of the HTTP API, for the command line and for programs."""

import base64
import json
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import httpx

from iris_wot import errors
from iris_wot.client_types import Download, Run
from iris_wot.home import Home
from iris_wot.on_demand import attend

_ERRORS: dict[int, type[errors.IrisError]] = {
    401: errors.Forbidden,
    403: errors.Forbidden,
    404: errors.NotFound,
    409: errors.Conflict,
    413: errors.Invalid,
    422: errors.Invalid,
    429: errors.Overloaded,
}

Json = dict[str, Any]


class Client:
    """The HTTP API as methods. Each gives its route's JSON, and a `Run` is that JSON with types."""

    def __init__(self, url: str, token: str) -> None:
        self._http = httpx.Client(
            base_url=(api := _api_at(url)),
            verify=api.scheme == "https",  # loading the certificates takes longer than a call
            headers={"Authorization": f"Bearer {_usable(token)}"},
            timeout=httpx.Timeout(10, read=None),
            trust_env=False,
        )

    def ask(self, question: str, *, catalog: str | None = None, follows: str | None = None) -> Run:
        """Queue a banking question."""
        return self._run("POST", "/runs", {"question": question, "catalog": catalog, "follows": follows})

    def query(self, query: Json, *, catalog: str | None = None, follows: str | None = None) -> Run:
        """Queue a typed query, as a run's `parsed_query` shows one."""
        return self._run("POST", "/runs", {"query": query, "catalog": catalog, "follows": follows})

    def memo(self, deal: Json) -> Run:
        """Queue a credit memo."""
        return self._run("POST", "/runs", {"deal": deal})

    def pack(self, pack: Json, *, catalog: str | None = None) -> Run:
        """Queue a pack, given as its file has it."""
        return self._run("POST", "/runs", {"pack": pack, "catalog": catalog})

    def packs(self) -> list[Json]:
        """The saved packs that the user may see."""
        return list(self._json("GET", "/packs")["packs"])

    def saved_pack(self, pack_id: str) -> Json:
        """With its `pack` and its `editions`."""
        return self._json("GET", _pack_at(pack_id))

    def save_pack(self, pack: Json, *, automatic: bool = False) -> Json:
        return self._json("POST", "/packs", {"pack": pack, "automatic": automatic})

    def change_pack(
        self, pack_id: str, pack: Json | None = None, *, automatic: bool | None = None, version: int | None = None
    ) -> Json:
        return self._json("PATCH", _pack_at(pack_id), {"pack": pack, "automatic": automatic, "version": version})

    def pack_file(self, pack_id: str) -> Download:
        return self._download(f"{_pack_at(pack_id)}/file")

    def remove_pack(self, pack_id: str) -> None:
        self._send("DELETE", _pack_at(pack_id))

    def run_pack(self, pack_id: str, *, period: str | None = None) -> Run:
        """Queue an edition of a saved pack."""
        return self._run("POST", "/runs", {"saved_pack": pack_id, "period": period})

    def add_to_pack(self, run_id: str, *, to: str | None = None, title: str | None = None) -> Json:
        """Add an answer `to` a saved pack, or to a new one with this `title`."""
        return self._json("POST", f"{_at(run_id)}/pack", {"to": to, "title": title})

    def commentary(self, run_id: str) -> list[Json]:
        """A pack's sections, each with its commentary."""
        return list(self._json("GET", f"{_at(run_id)}/commentary")["sections"])

    def live_figures(self, run_id: str, section: int = 0, words: str = "") -> list[Json]:
        return list(self._json("GET", f"{_at(run_id)}/figures", section=section, q=words)["figures"])

    def write(
        self, run_id: str, report_sha256: str, commentary: dict[int, str] | None = None, *, reread: Sequence[int] = ()
    ) -> Run:
        """Write in a pack that waits, by section, or confirm words that were carried over. It is checked again."""
        body = {"report_sha256": report_sha256, "commentary": commentary or {}, "reread": list(reread)}
        return self._run("POST", f"{_at(run_id)}/commentary", body)

    def import_files(
        self,
        name: str,
        files: Sequence[str | Path],
        answers: Sequence[str] = (),
        *,
        append: bool = False,
        replace: bool = False,
    ) -> Json:
        """Send files to make a catalog or to `append` to one. All are loaded, or none. An answer is `KEY=VALUE`."""
        given: Json = {"name": name, "answer": list(answers), "append": append, "replace": replace}
        try:
            with ExitStack() as stack, _reaching():
                parts = [("file", (Path(file).name, stack.enter_context(Path(file).open("rb")))) for file in files]
                if not parts:
                    raise errors.Invalid("Name a file to import.")
                return dict(_check(self._http.post("/imports", files=parts, params=given)).json())
        except OSError as error:
            raise errors.Invalid(f"Cannot read {error.filename or 'a file'}: {error.strerror}.") from None
        except UnicodeError:
            raise errors.Invalid("The files' names, the catalog's name and the answers must be UTF-8.") from None

    def correct_import(self, name: str, answers: Sequence[str]) -> Json:
        """Read the files of one's own import again, with these answers beside the earlier ones."""
        return self._json("POST", f"{_catalog_at(name)}/answers", {"answers": list(answers)})

    def imported(self, name: str) -> Json:
        """What IRIS understood of one's own import: its `tables`, `totals` and open `questions`."""
        return self._json("GET", f"{_catalog_at(name)}/data")

    def import_local(
        self,
        name: str,
        files: Sequence[str | Path] = (),
        answers: Sequence[str] = (),
        *,
        tables: Sequence[str] = (),
        append: bool = False,
        replace: bool = False,
    ) -> Json:
        """For the owner: as `import_files`, of files on the server's disk or of `tables` in ClickHouse."""
        sources = {"paths": [str(Path(file).absolute()) for file in files], "tables": list(tables)}
        body = {"name": name, **sources, "answers": list(answers), "append": append, "replace": replace}
        return self._json("POST", "/imports/local", body)

    def import_progress(self, name: str) -> Json:
        return self._json("GET", "/imports/progress", name=name)

    def load(self, catalog: str | Path, directory: str | Path | None = None, *, replace: bool = False) -> Json:
        """For the owner: load the files that a catalog's file names, from `directory` or else from beside it."""
        return self._json("POST", "/catalogs", {**_catalog_files(catalog, directory), "replace": replace})

    def check_catalog(self, catalog: str | Path, directory: str | Path | None = None) -> Json:
        """For the owner: the `faults` and `warnings` that `load` would meet."""
        return self._json("POST", "/catalogs/check", _catalog_files(catalog, directory))

    def catalogs(self) -> list[str]:
        return list(self._json("GET", "/catalogs")["catalogs"])

    def catalog(self, name: str) -> Json:
        """With its file as `text`."""
        return self._json("GET", _catalog_at(name))

    def metrics(self, catalog: str) -> Json:
        return self._json("GET", f"{_catalog_at(catalog)}/metrics")

    def share(
        self, catalog: str, *, min_cell: int | None = None, hide: Sequence[str] = (), show: Sequence[str] = ()
    ) -> Json:
        body = {"min_cell": min_cell, "hide": list(hide), "show": list(show)}
        return self._json("POST", f"{_catalog_at(catalog)}/share", body)

    def unshare(self, catalog: str) -> Json:
        return self._json("DELETE", f"{_catalog_at(catalog)}/share")

    def remove_catalog(self, name: str) -> Json:
        return self._json("DELETE", _catalog_at(name))

    def definitions(self, catalog: str) -> Json:
        """The saved names, as `definitions`."""
        return self._json("GET", f"{_catalog_at(catalog)}/definitions")

    def adopt(self, catalog: str, name: str, *, by: str | None = None) -> Json:
        return self._json("POST", f"{_catalog_at(catalog)}/definitions/adopt", {"name": name, "by": by})

    def forget(self, catalog: str, name: str, *, by: str | None = None) -> Json:
        return self._json("POST", f"{_catalog_at(catalog)}/definitions/forget", {"name": name, "by": by})

    def back_up(self, file: str | Path) -> Json:
        """For the owner: write a backup on the server's disk. Gives its manifest."""
        return self._json("POST", "/backups", {"path": str(Path(file).resolve())})

    def tie_out(
        self, file: str | Path, *, period: str | None = None, catalog: str | None = None, content: bytes | None = None
    ) -> Run:
        """Queue the tie-out of a Word, PowerPoint, Markdown or text file. Only an export of IRIS needs no period.

        With `content`, the file is only a name.
        """
        from iris_wot.documents import paper_in

        content = paper_in(Path(file)) if content is None else content
        given = {"filename": Path(file).name, "period": period or "", "catalog": catalog or ""}
        sendable = {key: text.encode(errors="replace").decode() for key, text in given.items()}
        with _reaching():
            return Run(_check(self._http.post("/tieouts", content=content, params=sendable)).json())

    def numbers(self, run_id: str) -> Json:
        """A tie-out's `counts`, its `numbers`, and what was left `unread`."""
        return self._json("GET", f"{_at(run_id)}/numbers")

    def paper(self, run_id: str) -> Download:
        """A tie-out's file, with a comment on each number."""
        return self._download(f"{_at(run_id)}/paper")

    def tie(self, run_id: str, report_sha256: str, number: str, **said: str | bool) -> Run:
        """Tie a number, such as `N12`, to a `question`, give its `source`, or `forget` either. The run goes again."""
        return self._run(
            "POST", f"{_at(run_id)}/ties", {"report_sha256": report_sha256, "ties": [{"number": number, **said}]}
        )

    def run(self, web: str | Path, will: str, *, inputs: Any = None, key: str | None = None) -> Run:
        """Queue a run of a registered web or, for the owner, of a folder.

        `inputs` is a Pydantic model, or a mapping in which each `Path` is attached. A request that is sent again with
        the same `key` gives the same run.
        """
        files: list[Path] = []
        body = {"web": self._web_named(web), "will": will, "inputs": sendable(inputs or {}, files)}
        if key is not None and not (key.isascii() and key.isprintable() and key.strip()):
            raise errors.Invalid("A request's key is printable ASCII.")
        path, headers = "/runs/with-files" if files else "/runs", {"Idempotency-Key": key.strip()} if key else {}
        return Run(self._send("POST", path, body, headers).json())

    def webs(self) -> list[Json]:
        """The registered webs that the user may start, each with the JSON Schema of its `inputs`."""
        return list(self._json("GET", "/webs")["webs"])

    def web(self, name: str) -> Json:
        """With its `versions`."""
        return self._json("GET", _web_at(name))

    def add_web(self, folder: str | Path, *, roles: Sequence[str] = ()) -> Json:
        """For the owner: register a folder as the next version of its web, which users with those roles may start."""
        return self._json("POST", "/webs", {"folder": str(Path(folder).resolve()), "roles": list(roles)})

    def remove_web(self, name: str) -> Json:
        return self._json("DELETE", _web_at(name))

    def attachment(self, run_id: str, sha256: str) -> Download:
        return self._download(f"{_at(run_id)}/files/{quote(sha256, safe='')}")

    def code(self, run_id: str) -> Download:
        """For engineers: the zip that the run's `code` is the SHA-256 of."""
        return self._download(f"{_at(run_id)}/code")

    def design(self, web: str | Path | None = None) -> Json:
        """A web's design: its `xml`, its `author`, and whether it was `cached`."""
        return self._json("POST", "/designs", {"web": web and self._web_named(web)})

    def get(self, run_id: str) -> Run:
        return self._run("GET", _at(run_id))

    def wait(self, run_id: str | Run, *, seconds: float | None = None) -> Run:
        """The run, once it is neither queued nor running, or as it is after so many `seconds`."""
        at = _at(run_id if isinstance(run_id, str) else run_id["id"])
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        while True:
            run = self._run("GET", at, wait=max(0, min(60, deadline - time.monotonic())))
            if not run.active or time.monotonic() >= deadline:
                return run

    def events(self, run_id: str) -> Iterator[Json]:
        """All that has happened and then what happens, until the run is neither queued nor running."""
        with _reaching(), self._http.stream("GET", f"{_at(run_id)}/events") as response:
            _check(response)
            yield from (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))

    def runs(self, *, states: Sequence[str] = (), id_start: str = "", limit: int = 50) -> list[Run]:
        return list(map(Run, self._json("GET", "/runs", state=list(states), id=id_start, limit=limit)["runs"]))

    def report(self, run_id: str) -> bytes:
        return self._send("GET", f"{_at(run_id)}/report").content

    def export(self, run_id: str, form: str = "pdf", *, table: int = 1) -> Download:
        """`form` is pdf, docx, pptx, xlsx, csv, or html for the report as it is. It is marked while it is a draft."""
        if form == "html":
            return self._download(f"{_at(run_id)}/report", copy=True)
        return self._download(f"{_at(run_id)}/export", format=form, table=table)

    def spans(self, run_id: str, *, payloads: bool = True) -> list[Json]:
        return list(self._json("GET", f"{_at(run_id)}/spans", payloads=payloads)["spans"])

    def decide(self, run_id: str, decision: str, report_sha256: str, **more: Any) -> Run:
        """`more` is any of `note`, `waivers`, `place`, `text` and `refresh`, as the route takes them."""
        return self._run(
            "POST", f"{_at(run_id)}/decision", {"decision": decision, "report_sha256": report_sha256, **more}
        )

    def approve(self, run: str | Run, sha256: str | None = None, *, note: str | None = None) -> Run:
        """Allow the call that you read: the `approval` of this `Run`, or with a run's id the one with this hash."""
        return self._judge(run, "approve", sha256, note)

    def deny(self, run: str | Run, sha256: str | None = None, *, note: str | None = None) -> Run:
        """As `approve`. The agent is told the note."""
        return self._judge(run, "deny", sha256, note)

    def answer(self, run: str | Run, answer: str, *, sha256: str | None = None) -> Run:
        """Answer a run's question. Gives the same run if it waits, and a new one if it ended on that question.

        With a `Run` or the `sha256` of its `asks`, the answer is never taken for that to a later question.
        """
        seen = self.get(run) if isinstance(run, str) else run
        sha256 = sha256 or (seen.asks.sha256 if seen.asks else None)
        if seen.state == "needs_input" and not sha256:
            return self.ask(answer, follows=seen.id)
        return self._run("POST", f"{_at(seen.id)}/answer", {"answer": answer, "sha256": sha256})

    def check(self, run_id: str, text: str) -> Json:
        return self._json("POST", f"{_at(run_id)}/check", {"text": text})

    def recheck(self, run_id: str) -> Json:
        return self._json("POST", f"{_at(run_id)}/recheck")

    def laps(self, run_id: str) -> list[Json]:
        return list(self._json("GET", f"{_at(run_id)}/laps")["laps"])

    def bundle(self, run_id: str) -> Download:
        return self._download(f"{_at(run_id)}/bundle")

    def cancel(self, run_id: str) -> Run:
        return self._run("POST", f"{_at(run_id)}/cancel")

    def fork(self, run_id: str, at: str, *, lap: int | None = None, latest: bool = False) -> Run:
        """Queue a run that reuses what came before the agent `at`, on the same code or the web's `latest`."""
        return self._run("POST", f"{_at(run_id)}/fork", {"at": at, "lap": lap, "code": "latest" if latest else "same"})

    def compare(self, run_id: str, other_id: str) -> Json:
        """For engineers: the two runs' `visits`, side by side."""
        return self._json("GET", f"{_at(run_id)}/compare/{_at(other_id).rpartition('/')[2]}")

    def case(self, run_id: str) -> Json:
        """A run as a line for `iris eval`."""
        return self._json("GET", f"{_at(run_id)}/case")

    def close(self) -> None:
        self._http.close()

    def _judge(self, run: str | Run, decision: str, sha256: str | None, note: str | None) -> Run:
        if sha256 is None:
            if isinstance(run, str):
                raise errors.Invalid("Name the call that you read: give the run itself, or the `sha256` of its call.")
            sha256 = run.approval.sha256 if run.approval else ""
        body = {"decision": decision, "sha256": sha256, "note": note}
        return self._run("POST", f"{_at(run if isinstance(run, str) else run.id)}/approval", body)

    def _json(self, method: str, path: str, body: Json | None = None, **query: Any) -> Json:
        return dict(self._send(method, path, body, **query).json())

    def _run(self, method: str, path: str, body: Json | None = None, **query: Any) -> Run:
        return Run(self._json(method, path, body, **query))

    def _download(self, path: str, **query: Any) -> Download:
        response = self._send("GET", path, **query)
        named = re.search(r"filename(?:=\"(.*)\"|\*=UTF-8''(.*))", response.headers.get("content-disposition", ""))
        file = Download(response.content)
        file.name = Path(named[1] or unquote(named[2] or "")).name if named else ""
        return file

    def _web_named(self, web: str | Path) -> str:
        """A bare name is the registered web's, if there is one. `./name` and a `Path` are always folders."""
        if isinstance(web, str) and "/" not in web and not (os.path.isdir(web) and self._lacks(web)):  # noqa: PTH112
            return web
        return str(Path(web).resolve())

    def _lacks(self, name: str) -> bool:
        return all(web["name"] != name for web in self.webs())

    def _send(
        self, method: str, path: str, body: Json | None = None, headers: Json | None = None, /, **query: Any
    ) -> httpx.Response:
        content = None if body is None else json.dumps(body)
        with _reaching():
            headers = {"Content-Type": "application/json", **(headers or {})}
            return _check(self._http.request(method, path, content=content, params=query, headers=headers))


def sendable(value: Any, files: list[Path] | None) -> Any:
    """As JSON. Each path is attached and added to `files`, except in a model, whose type says that it is a path."""
    from pydantic import BaseModel, Secret, SecretBytes, SecretStr
    from pydantic_core import PydanticSerializationError, to_jsonable_python

    from iris_wot.documents import paper_in

    if isinstance(value, Path) and files is not None:
        files.append(value)
        return {"filename": value.name, "base64": base64.b64encode(paper_in(value)).decode()}
    if isinstance(value, BaseModel):
        return sendable(value.model_dump(by_alias=True, exclude_computed_fields=True), None)
    if isinstance(value, Secret | SecretStr | SecretBytes):
        return sendable(value.get_secret_value(), None)
    if isinstance(value, Mapping):
        if files is not None and value.keys() == {"filename", "base64"}:
            files.append(Path(str(value["filename"])))
        return {str(name): sendable(each, files) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [sendable(each, files) for each in value]
    try:
        return to_jsonable_python(value)
    except (PydanticSerializationError, UnicodeError):
        raise errors.Invalid(
            f"`inputs` holds a {type(value).__name__}, which JSON cannot. Give a file as a Path."
        ) from None


@contextmanager
def connect(
    home: str | Path | None = None,
    *,
    token: str | None = None,
    model: str | None = None,
    model_url: str | None = None,
    starting: Callable[[], None] = lambda: None,
) -> Iterator[Client]:
    """A client of the server on a home, as its owner unless a token is given.

    If none runs, `starting` is called and one is started, with this `model`.
    """
    given = {"--model": model, "--model-url": model_url}
    flags = [part for name, value in given.items() if value for part in (name, value)]
    place = Home.open(home)
    token = None if token is None else _usable(token)  # a mistake is reported without waiting for a server
    with (
        attend(place, flags, starting) as address,
        closing(Client(address["url"], address["token"] if token is None else token)) as client,
    ):
        yield client


def _usable(token: str) -> str:
    """No message shows the token, as httpx's own would."""
    if not (token := token.strip()):
        raise errors.Invalid("The token is empty. Give a user's, or leave out --token and unset IRIS_TOKEN.")
    if not (token.isascii() and token.isprintable()):
        raise errors.Invalid("The token holds a character that no token has. Copy it again.")
    return token


def _api_at(url: str) -> httpx.URL:
    try:
        found = httpx.URL(f"{url.rstrip('/')}/api")
        host = found.raw_host.decode().encode("idna")  # as the socket will, which refuses an empty or long label
        if found.scheme in ("http", "https") and host and 0 <= (found.port or 0) <= 65_535:
            return found
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise errors.Invalid("This is no server's URL. Give one such as https://iris.bank.example:8470.")


def _at(run_id: str) -> str:
    if not (run_id.isascii() and run_id.isalnum()):
        raise errors.NotFound(f"{run_id!r} is no run's id. `iris runs` lists them.")
    return f"/runs/{run_id}"


def _catalog_at(name: str) -> str:
    if not name.strip(".") or "/" in name:
        raise errors.Invalid(f"{name!r} is no catalog's name. `iris catalog list` has them.")
    return f"/catalogs/{quote(name, safe='', errors='replace')}"


def _catalog_files(catalog: str | Path, directory: str | Path | None) -> Json:
    return {
        "catalog": str(Path(catalog).resolve()),
        "directory": str(Path(directory or Path(catalog).parent).resolve()),
    }


def _web_at(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
        raise errors.NotFound(f"{name!r} is no web's name. `iris web list` lists them.")
    return f"/webs/{name}"


def _pack_at(pack_id: str) -> str:
    if not (pack_id.isascii() and pack_id.isalnum()):
        raise errors.NotFound(f"{pack_id!r} is no saved pack's id. `iris packs list` lists them.")
    return f"/packs/{pack_id}"


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except httpx.TransportError as error:
        raise errors.Unavailable(f"Lost the server ({error}). Acknowledged runs go on when it is back.") from None


def _check(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    response.read()
    is_json = response.headers.get("content-type") == "application/json"
    message = response.json()["detail"] if is_json else f"The server failed with HTTP {response.status_code}."
    raise _ERRORS.get(response.status_code, errors.Unavailable)(message)
