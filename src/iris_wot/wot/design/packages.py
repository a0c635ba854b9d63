"""Importing a web's folder as a package of its own, in which `import helpers` means that folder's `helpers.py`.

Nothing is added to `sys.path`, so the modules of two webs or versions never meet, and none hides one of IRIS's.
"""

import builtins
import importlib.util
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any


class FolderPackage:
    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self._builtins = {**vars(builtins), "__import__": self._import}
        self._holds: dict[str, bool] = {}
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = importlib.util.module_from_spec(spec)
        sys.meta_path.insert(0, self)

    def load(self, module: str) -> ModuleType:
        return importlib.import_module(f"{self.name}.{module}")

    def holds(self, top: str) -> bool:
        """The standard library comes first, then the folder, then what is installed, then a bare subfolder."""
        if top not in self._holds:
            own = (self.folder / f"{top}.py").is_file() or (self.folder / top / "__init__.py").is_file()
            bare = (self.folder / top).is_dir() and top not in sys.modules and not importlib.util.find_spec(top)
            self._holds[top] = (own or bare) and top not in sys.stdlib_module_names
        return self._holds[top]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.name}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self._builtins)
        return spec

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        # A `stripe.py` that imports stripe means the installed one.
        itself = (globals or {}).get("__name__") == f"{self.name}.{top}" and "__path__" not in (globals or {})
        if level or not top or itself or not self.holds(top):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        found = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist or ())
        return found if fromlist else sys.modules[f"{self.name}.{top}"]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, own_builtins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self._builtins = own_builtins

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)
