"""Whom an answer is for: the catalog, a table or one file. `KEY@NAME` names the table or the file."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.sheets import folded

#: Takes back an earlier answer.
AUTO = "auto"

_CATALOG = ("currency",)
#: These change only what is made of a table's columns, so its files need no new study.
_COMPOSED = (
    *("name", "kind", "weight", "which", "default", "blank", "coverage", "signs"),
    *("currencies", "rates", "apart", "join", "budget"),
)
#: These say how cells are written, in which one file may differ from the rest of its table.
_WRITTEN = ("scale", "percent", "dates", "century")
_STUDIED = (
    *("row", "date", "closing", "role", "means", "unit"),
    *("words", "code", "repeats", "spellings", "missing", *_WRITTEN),
)
#: Every other key is about one file.
_SHARED = (*_CATALOG, *_COMPOSED, *_STUDIED)
_OF_ANY_TABLE = ("dates", "missing", "spellings")
#: These are not meant for the tables that come with a file.
_OF_MAIN_FILES = ("as_of", "control")


@dataclass(frozen=True)
class _Answer:
    key: str
    value: str
    target: str

    @property
    def stem(self) -> str:
        return _stem(self.key)


@dataclass(frozen=True)
class Place:
    """A table's place in an order."""

    table: str
    touched: bool
    main: bool
    growing: bool
    """It was there before, and the order brings files."""

    def hears(self, key: str) -> bool:
        """An answer with no target is for the main table or, if it names a column, for each that is touched."""
        return self.main or (self.touched and ("." in key or key in _OF_ANY_TABLE))


class Answers:
    def __init__(self, given: Mapping[str, str], names: Collection[str]) -> None:
        """`names` are those of the files and the tables. A heading may hold an `@` too."""
        self._given = []
        for key, value in given.items():
            named = (name for name in names if key.casefold().endswith(f"@{name.casefold()}"))
            target = max(named, key=len, default="")
            self._given.append(_Answer(key[: -len(target) - 1] if target else key, value.strip(), target))
        # What is said of one file or table overrules what is said of all.
        self._given.sort(key=lambda each: bool(each.target))

    @property
    def plain(self) -> dict[str, str]:
        return {each.key: each.value for each in self._given}

    def taken_back(self, kept: Iterable[str]) -> list[str]:
        """The keys, among those `kept`, that are now answered `auto`."""
        known = set(map(folded, kept))
        return [each.key for each in self._given if each.value.casefold() == AUTO and folded(each.key) in known]

    def is_aimed(self, key: str, name: str) -> bool:
        return any((each.stem, each.target) == (key, name) for each in self._given)

    def of_catalog(self, kept: Mapping[str, str]) -> dict[str, str]:
        given = [each for each in self._given if each.stem in _CATALOG]
        if len({each.value.upper() for each in given}) > 1:
            raise Invalid("A catalog has one currency. For files in several, give each row its currency in a column.")
        return _over(kept, given)

    def of_table(self, kept: Mapping[str, str], place: Place, files: Collection[str]) -> dict[str, str]:
        return _over(kept, self._of_table(place, files))

    def of_new_file(self, name: str, place: Place | None = None) -> dict[str, str]:
        """Its `place` is not known until its headings have been read."""

        def is_for_it(each: _Answer) -> bool:
            if each.target:
                return each.target == name and (each.stem in _WRITTEN or each.stem not in _SHARED)
            if each.stem in _WRITTEN:
                return bool(place and place.growing and place.hears(each.key))
            return each.stem not in _SHARED and (each.stem not in _OF_MAIN_FILES or bool(place and place.main))

        return _over({}, filter(is_for_it, self._given))

    def of_kept_file(
        self, kept: Mapping[str, str], name: str, place: Place, *, last: bool, undated: bool
    ) -> dict[str, str]:
        """`name` is empty where a new file has the same, so an `undated` one is dated by its table's name too."""

        def is_for_it(each: _Answer) -> bool:
            if each.target == place.table != name:
                return undated and each.stem == "as_of"
            if each.target:
                return each.target == name and (each.stem in _WRITTEN or each.stem not in _SHARED)
            return each.stem not in _SHARED and last and place.main and not place.growing

        # What is now said of the whole table ends what was said of this file.
        said = {folded(each.key) for each in self._of_table(place, ()) if each.stem in _WRITTEN}
        standing = {key: value for key, value in kept.items() if not said & {folded(key), _stem(key)}}
        return _over(standing, filter(is_for_it, self._given))

    def _of_table(self, place: Place, files: Collection[str]) -> Iterable[_Answer]:
        for each in self._given:
            if each.stem in _WRITTEN:
                heard = each.target == place.table if each.target else place.hears(each.key) and not place.growing
            else:
                heard = each.target in (place.table, *files) if each.target else place.hears(each.key)
            if heard and each.stem in (*_COMPOSED, *_STUDIED):
                yield each


def studied(answers: Mapping[str, str]) -> dict[str, str]:
    """Those of a table's that its study depends on."""
    return {key: value for key, value in answers.items() if _stem(key) in _STUDIED}


def carried(earlier: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """A file is taken to be written as the one before it was, in whatever its `own` answers leave unsaid."""
    said = set(map(folded, own))
    return {
        key: value for key, value in earlier.items() if _stem(key) in _WRITTEN and not said & {folded(key), _stem(key)}
    }


def remembered(answers: Mapping[str, str]) -> dict[str, str]:
    """Leave to drop rows is given once, and is not for whatever a later answer may bring about."""
    return {key: value for key, value in answers.items() if key != "replace" or value.casefold() == "add"}


def _stem(key: str) -> str:
    return key.partition(".")[0].strip().casefold()


def _over(kept: Mapping[str, str], given: Iterable[_Answer]) -> dict[str, str]:
    found = {folded(key): (key, value) for key, value in kept.items()}
    found |= {folded(each.key): (each.key if "." in each.key else each.stem, each.value) for each in given}
    return {key: value for key, value in found.values() if value.casefold() != AUTO}
