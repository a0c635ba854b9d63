"""The real data and acceptance cases, which lie beside the checkout."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def shared(relative):
    """A path under `shared/`. Without it the test is skipped, except in CI."""
    path = SHARED / relative
    if not path.exists():
        if os.environ.get("CI"):
            pytest.fail(f"{path} is missing")
        pytest.skip(f"{path} is absent")
    return path


def cases(name):
    return [json.loads(line) for line in shared(f"cases/{name}.jsonl").read_text().splitlines() if line.strip()]
