"""From a folder or a `Web` to a brief and members whose references resolve in this process. It runs the web's code."""

from pathlib import Path

from iris_wot.errors import Invalid
from iris_wot.wot.architect import brief
from iris_wot.wot.architect.declaring import Web
from iris_wot.wot.design import code
from iris_wot.wot.design.snapshot import BRIEF_FILE, PYTHON_FILE, Snapshot, take


def compiled(source: Web | Snapshot | Path | str) -> brief.Web:
    """A `Web` is used as it is, and has no `code`. A folder is copied, and `code` names its installed snapshot."""
    if isinstance(source, Web):
        held: dict[str, object] = {}
        web, held["code"] = source.compile(f"{code.hold(held)}#code")
    else:
        snapshot = source if isinstance(source, Snapshot) else take(Path(source))
        try:
            web = _read(code.install(snapshot.sha256, snapshot.content), snapshot.sha256)
        except Invalid as error:
            raise Invalid(code.unpinned(str(error))) from error
    brief.verify_code(web)
    return web


def _read(folder: Path, sha256: str) -> brief.Web:
    # Beside a brief, a `web.py` is a file of rules like any other.
    if (folder / BRIEF_FILE).exists():
        return brief.load_web(folder, BRIEF_FILE, sha256)
    try:
        module = code.load(pinned := f"{PYTHON_FILE}@{sha256}")
    except (Exception, SystemExit) as error:
        raise Invalid(f"Cannot import {PYTHON_FILE}: {code.describe(error)}") from error
    found = {name: value for name, value in vars(module).items() if isinstance(value, Web)}
    if "web" not in found and len(set(found.values())) != 1:
        raise Invalid(f"{PYTHON_FILE} must declare one web, as `web = Web(...)`.")
    name = "web" if "web" in found else next(iter(found))
    return found[name].compile(f"{pinned}#{name}.code", sha256)[0]
