"""A catalog without the values that a user may not see. It travels in their bag, spans and bundle."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.source import Value

_LITERAL = re.compile(r"(?i:(\bDATE\s*))?'((?:[^'\\]|\\.|'')*)'")
_QUOTED = re.compile("“[^”]*”|«[^»]*»")
_EXPRESSIONS = {
    "facts": ("date", "where", "subject", "dimensions", "keys", "columns"),
    "metrics": ("value", "per", "where"),
}


def redacted(catalog: Catalog, values: Mapping[str, Sequence[Value]]) -> Catalog:
    """`values` are those that they may.

    Tables go whole, since only a load reads them. So do examples, which can name a value in any spelling.
    """
    seen = {value.name for listed in values.values() for value in listed}

    unseen: set[str] = set()

    def masked(expression: Any) -> Any:
        if isinstance(expression, dict):
            return {name: masked(inner) for name, inner in expression.items()}
        return expression and _LITERAL.sub(mask, expression)

    def mask(text: re.Match[str]) -> str:
        if text[1] or text[2] in seen:
            return text[0]
        unseen.add(text[2].replace("''", "'")[:60])
        return "'…'"

    def unquoted(text: str | None) -> str | None:
        return text and _QUOTED.sub(lambda quote: "…" if quote[0][1:-1].strip() in unseen else quote[0], text)

    kept = catalog.model_dump(exclude={"tables", "examples"})
    for name, dimension in kept["dimensions"].items():
        own = {value.name for value in values[name]}
        dimension["aliases"] = {value: words for value, words in dimension["aliases"].items() if value in own}
        for key in ("order", "default", "flag"):
            if dimension.get(key, "natural") != "natural":
                dimension[key] = [value for value in dimension[key] if value in own]
    for part, keys in _EXPRESSIONS.items():
        for each in kept[part].values():
            each.update({key: masked(each[key]) for key in keys if key in each})
    # A draft's description quotes the values that its expression tests.
    for each in (*kept["metrics"].values(), *kept["dimensions"].values()):
        if isinstance(each.get("description"), dict):
            each["description"] = {language: unquoted(text) for language, text in each["description"].items()}
    return Catalog.model_validate(kept)
