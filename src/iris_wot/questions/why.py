"""A question that asks why something moved: what it takes for granted, and the plain question that is left."""

import re
from dataclasses import dataclass
from typing import Literal

Premise = Literal["rise", "fall", "worsen", "improve", "change"]


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(part.strip() for part in words.split(','))})(?![\w-])", re.IGNORECASE)


_WHY = _any(r"why(?: is that| was that| so| is it that)?, how come, pourquoi(?: est-ce qu(?:e|['’]))?")
_ASKS = _any(
    r"what(?:['’]s| is| was| has| has been| lies)? (?:driv(?:es|ing|en)|drove|caus(?:es|ed|ing)|explains|behind),"
    r"what (?:accounts for|contributed to|led to|made), (?:what (?:is|was|are|were) )?the (?:main )?"
    r"(?:reasons?|causes?|drivers?) (?:for|of|behind), explain, drivers of, bridge,"
    r"qu['’]est-ce qui (?:explique|a (?:causé|fait)), comment (?:s['’]explique|expliquer), expliqu(?:e|er|ez)(?:-moi)?,"
    r"d['’]où (?:vient|provient), [àa] quoi (?:tient|est due?)"
)
_PARTICIPLE = r"(?:[ée]e?s?|er|ent|e-t-(?:il|elle)|ent-(?:ils|elles))"
_MOVES: dict[Premise, re.Pattern[str]] = {
    "worsen": _any(
        r"(?:get|gets|got|getting|gotten) worse, worsen(?:s|ed|ing)?, deteriorat(?:e|es|ed|ing|ion),"
        rf"(?:s['’]est(?:-il|-elle)? |se )?(?:d[ée]grad|d[ée]t[ée]rior|aggrav)(?:{_PARTICIPLE}|ation)"
    ),
    "improve": _any(
        r"(?:get|gets|got|getting|gotten) better, improv(?:e|es|ed|ing|ement),"
        rf"(?:s['’]est(?:-il|-elle)? |s['’])?am[ée]lior(?:{_PARTICIPLE}|ation)"
    ),
    "rise": _any(
        r"(?:go|goes|going|gone|went|shoot|shot) up, ris(?:e|es|en|ing), rose, increas(?:e|es|ed|ing),"
        r"gr(?:ow|ows|own|ew|owing|owth), (?:climb|jump|soar)(?:s|ed|ing)?, (?:spik|surg)(?:e|es|ed|ing), up(?! to),"
        rf"(?:augment|progress|grimp|mont){_PARTICIPLE}, (?:en )?(?:hausse|augmentation|progression|croissance), bondi"
    ),
    "fall": _any(
        r"(?:go|goes|going|gone|went|come|came) down, fall(?:s|en|ing)?, fell, (?:decreas|declin)(?:e|es|ed|ing),"
        r"drop(?:s|ped|ping)?, shr(?:ink|inks|inking|ank|unk), (?<!broken )(?<!break )down, reduction,"
        rf"(?:en )?(?:baisse|diminution|recul|repli)(?![\w-]), (?:baiss|diminu|recul|chut){_PARTICIPLE}"
    ),
    "change": _any(
        rf"chang(?:e|es|ed|ing), mov(?:e|es|ed|ing|ement), variation, [ée]volution,"
        rf"(?:chang|vari|[ée]volu){_PARTICIPLE}"
    ),
}
#: These may compare two groups as well as two dates.
_COMPARES: dict[Premise, re.Pattern[str]] = {
    "rise": _any(r"higher, larger, bigger, plus [ée]lev[ée]e?s?"),
    "fall": _any(r"lower, smaller, plus faibles?"),
    "worsen": _any("worse"),
    "improve": _any("better"),
}
_IDLE = _any(r"so much, so fast, sharply, suddenly, autant, fortement, (?:a|est|ont|sont)(?:-t)?-(?:il|elle)s?")
_JOINED = re.compile(r"\b([ld]|qu)['’](?=\w)", re.IGNORECASE)
_NOTHING = _any("and, but, so, is, was, did, does, has, it, that, this, the, please, et, mais, cela, ça, il, cette, la")


@dataclass(frozen=True)
class Why:
    rest: str
    """The question without its why and its verb. Empty where it leans wholly on the one before."""
    premise: Premise = "change"
    comparative: bool = False
    vague: bool = False
    """It names no change that the rules know: "why is it so high?"."""


def why_of(text: str) -> Why | None:
    """None for a plain question, which "explain the NPL ratio" is too."""
    rest, whys = _WHY.subn(" ", text)
    rest, asks = _ASKS.subn(" ", rest)
    if not (whys or asks):
        return None
    found: list[tuple[Premise, bool]] = []
    for table in (_MOVES, _COMPARES):
        for premise, pattern in table.items():
            rest, count = pattern.subn(" ", rest)
            found += [(premise, table is _COMPARES)] * bool(count)
    rest = _IDLE.sub(" ", rest)
    bare = not re.search(r"\w", _NOTHING.sub(" ", _JOINED.sub(" ", rest)))
    ways = {premise for premise, _ in found} - {"change"}
    if not (found or whys):
        return None
    premise = ways.pop() if len(ways) == 1 else "change"
    comparative = any(comparative for _, comparative in found)
    return Why("" if bare else " ".join(rest.split()), premise, comparative, vague=not (found or bare))
