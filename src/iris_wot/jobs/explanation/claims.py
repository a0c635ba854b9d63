"""An explanation's own claims. Each is about a group of one cut or, with no group, about the whole cut."""

from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports.claims.claim import Claim, Key, Subject

#: Amounts in the unit of the overall change, with their sign.
EFFECTS = ("contribution", "rate", "mix")
ENDS = ("before", "now")

PURPOSE = """\
This is an explanation of a change. It says where the change sits and never why it happened. Where the question \
assumes a rise or a fall that did not happen, the summary opens by saying so."""

GUIDE = """\
If the draft opens by saying that the metric did not rise or fall, keep that claim. An explanation's own claims have \
the kind `value` and an `aspect`.
Of a group in `of`: `contribution`, which may share its sentence with `portion` (of the change), `against` (it goes \
the other way), `before` with `now`, and `came` or `left`; `rate` with `mix`; `largest`.
Of a whole part: `rate` with `mix`; `rate_leads`; `mix_leads`; `each_rose`; `each_fell`; `no_rise`; `no_fall`.
`rise` or `fall`, in part 0, names the overall change beside `portion`, `largest`, `each_rose` or `each_fell`.
For example, where the metric M rose and part 1 is cut by branch, this item is one sentence that gives what Lyon \
contributed and its share of the rise:
{"claims": [{"kind": "value", "metric": M, "part": 1, "of": {"branch": "Lyon"}, "aspect": "contribution"}, \
{"kind": "value", "metric": M, "part": 1, "of": {"branch": "Lyon"}, "aspect": "portion"}, \
{"kind": "value", "metric": M, "aspect": "rise"}]}"""


def claim(summary: MultipartSummary, aspect: str, part: int = 0, key: str | None = None) -> Claim:
    own = summary.parts[part].summary
    of = Subject() if key is None else Subject((Key(own.dimensions[0], (key,)),))
    return Claim("value", own.metrics[0], of=of, part=part, aspect=aspect)


def place_of(summary: MultipartSummary, given: Claim) -> tuple[int, str | None] | None:
    """Its part and its group. None unless it is of the metric, and of one group of that part's cut or of none."""
    if not 0 <= given.part < len(summary.parts):
        return None
    key = next((value for each in given.of.keys for value in each.values), None)
    wanted = claim(summary, "", given.part, key)
    return (given.part, key) if (given.metric, given.of) == (wanted.metric, wanted.of) else None
