"""Which values of a column are one group, spelt in several ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

MAX_RESPELT = 300


def respellings(counts: Mapping[str, int], earlier: Sequence[str]) -> dict[str, str]:
    """`Orléans`, `ORLEANS` and `Orléans.` are one group, under the commonest, or as earlier files spelt it."""
    alike = defaultdict(list)
    for value in filter(None, dict.fromkeys((*earlier, *counts))):
        alike[plain(value)].append(value)
    respell: dict[str, str] = {}
    for values in [values for values in alike.values() if len(values) > 1][:MAX_RESPELT]:
        usual = max(values, key=lambda v: (v in earlier, counts.get(v, 0), not v.isupper() or len(v) < 4, -len(v)))
        respell |= {value: usual for value in values if value != usual and value in counts and value not in earlier}
    return respell | _renumbered(counts, earlier)


def _renumbered(values: Iterable[str], earlier: Sequence[str]) -> dict[str, str]:
    """A code that has been through a spreadsheet comes as `1`, or as `1.0`, where earlier files had `01`."""

    def bare(value: str) -> str:
        found = re.fullmatch(r"0*([0-9]+)([.,]00?)?", value)
        return found[1] if found else ""

    known = defaultdict(list)
    for value in earlier:
        known[bare(value)].append(value)
    new = [value for value in values if earlier and value not in earlier and bare(value)]
    spelt = {value: known[bare(value)] or [re.sub("[.,].*", "", value)] for value in new}
    return {value: usual for value, (usual, *rivals) in spelt.items() if not rivals and usual != value}


def plain(value: str) -> str:
    """Without its letter case, its accents, its spacing and a last full stop."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", value)).casefold().replace("\0", " ")
    return " ".join(bare.split()).rstrip(".")
