"""Whom an answer is for: the catalog, a table or one file. `KEY@NAME` names the table or the file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from iris_wot.warehouse.files.sheets import folded

#: Takes back an earlier answer.
AUTO = "auto"

_CATALOG = ("currency",)
#: These change only what is made of a table's columns, so its files need no new study.
_COMPOSED = (
    "name",
    "kind",
    "weight",
    "which",
    "default",
    "coverage",
    "signs",
    "currencies",
    "rates",
    "apart",
    "join",
    "budget",
)
_STUDIED = (
    "row",
    "date",
    "role",
    "means",
    "unit",
    "scale",
    "percent",
    "dates",
    "century",
    "words",
    "spellings",
    "missing",
)
_OF_ANY_TABLE = ("dates", "missing", "spellings")
#: Every other key is about one file. These are not meant for the tables that come with it, and `replace` is not kept.
_OF_MAIN_FILES = ("as_of", "control")


@dataclass(frozen=True)
class _Answer:
    key: str
    value: str
    target: str

    @property
    def stem(self) -> str:
        return _stem(self.key)


class Answers:
    def __init__(self, given: Mapping[str, str], names: Collection[str]) -> None:
        """`names` are those of the files and the tables. A heading may hold an `@` too."""
        self._given = []
        for key, value in given.items():
            target = max(
                (name for name in names if key.casefold().endswith(f"@{name.casefold()}")), key=len, default=""
            )
            self._given.append(_Answer(key[: -len(target) - 1] if target else key, value.strip(), target))
        # What is said of one file or table overrules what is said of all.
        self._given.sort(key=lambda each: bool(each.target))

    @property
    def plain(self) -> dict[str, str]:
        return {each.key: each.value for each in self._given}

    def of_catalog(self, kept: Mapping[str, str]) -> dict[str, str]:
        return _over(kept, [each for each in self._given if each.stem in _CATALOG])

    def of_table(self, kept: Mapping[str, str], names: Collection[str], *, touched: bool, main: bool) -> dict[str, str]:
        """An answer with no target is for the `main` table or, if it names a column, for each that is `touched`."""
        own = (each for each in self._given if each.stem in (*_COMPOSED, *_STUDIED))
        return _over(
            kept,
            [
                e
                for e in own
                if (e.target in names if e.target else main or (touched and ("." in e.key or e.key in _OF_ANY_TABLE)))
            ],
        )

    def of_file(self, kept: Mapping[str, str], name: str, *, touched: bool, main: bool) -> dict[str, str]:
        own = (each for each in self._given if each.stem not in (*_CATALOG, *_COMPOSED, *_STUDIED))
        return _over(
            kept,
            [e for e in own if (e.target == name if e.target else touched and (main or e.stem not in _OF_MAIN_FILES))],
        )


def studied(answers: Mapping[str, str]) -> dict[str, str]:
    """Those of a table's that its study depends on."""
    return {key: value for key, value in answers.items() if _stem(key) in _STUDIED}


def remembered(answers: Mapping[str, str]) -> dict[str, str]:
    """Leave to drop rows is given once, and is not for whatever a later answer may bring about."""
    return {key: value for key, value in answers.items() if key != "replace" or value.casefold() == "add"}


def _stem(key: str) -> str:
    return key.partition(".")[0].strip().casefold()


def _over(kept: Mapping[str, str], given: list[_Answer]) -> dict[str, str]:
    found = {folded(key): (key, value) for key, value in kept.items()}
    found |= {folded(each.key): (each.key if "." in each.key else each.stem, each.value) for each in given}
    return {key: value for key, value in found.values() if value.casefold() != AUTO}
