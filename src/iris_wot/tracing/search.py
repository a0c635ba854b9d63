"""Did this value appear in a model's input? And where else in the trace?"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from iris_wot.tracing.spans import PAYLOADS, SpanRow

MODEL_INPUT = ("gen_ai.system_instructions", "gen_ai.input.messages")
#: How a payload that was too long to keep ends. What is past it cannot be searched.
CUT = " more characters]"

_NUMBER = re.compile(r"(\d{1,3}(?:[, \u00a0\u202f]\d{3})+|\d+)(?:\.(\d+))?")
_AROUND = 60


@dataclass(frozen=True)
class Hit:
    span_id: str
    name: str
    attribute: str
    before: str
    text: str
    after: str

    @property
    def model_input(self) -> bool:
        return self.attribute in MODEL_INPUT


def spellings(value: str) -> list[str]:
    """A number with and without its thousands marked, and text as JSON escapes it, once or inside another string."""
    if number := _NUMBER.fullmatch(value):
        whole, fraction = re.sub(r"\D", "", number[1]), (number[2] or "").rstrip("0")
        marked = [re.sub(r"(?<=\d)(?=(\d{3})+$)", mark, whole) for mark in ("", ",", " ", "\u00a0", "\u202f")]
        return list(dict.fromkeys(f"{digits}.{fraction}".rstrip(".") for digits in marked))
    once = [json.dumps(value, ensure_ascii=plain)[1:-1] for plain in (False, True)]
    return list(dict.fromkeys([value, *once, *(json.dumps(text, ensure_ascii=False)[1:-1] for text in once)]))


def hits(spans: Sequence[SpanRow], value: str) -> list[Hit]:
    """The first place in each payload, a model's input first. A number must be whole: 234 is not in 12345."""
    forms = spellings(value)
    pattern = "|".join(map(re.escape, forms))
    if _NUMBER.fullmatch(value):
        zeros = "0*" if "." in forms[0] else r"(?:\.0+)?"
        pattern = rf"(?<!\d)(?<!\d\.)(?!(?<=\d,)\d{{3}}(?!\d))(?:{pattern}){zeros}(?!\d|\.\d|,\d{{3}}(?!\d))"
    wanted = re.compile(pattern, re.IGNORECASE)
    found = []
    for row in spans:
        for key in PAYLOADS:
            if match := wanted.search(text := row["attributes"].get(key, "")):
                before, after = text[max(match.start() - _AROUND, 0) : match.start()], text[match.end() :][:_AROUND]
                found.append(Hit(row["span_id"], row["name"], key, before, match[0], after))
    return sorted(found, key=lambda hit: not hit.model_input)


def cut_inputs(spans: Sequence[SpanRow]) -> int:
    return sum(any(row["attributes"].get(key, "").endswith(CUT) for key in MODEL_INPUT) for row in spans)
