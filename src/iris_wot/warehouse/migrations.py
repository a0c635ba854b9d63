"""Stored `data_summary` fields of earlier formats, as today's."""

from decimal import Decimal
from typing import Any

Json = dict[str, Any]


def from_format_1(summary: Json) -> Json:
    """Format 1 counted only the groups that the current window left out. What else it lacks is told from its sums."""
    dimensions, suppressed = summary["dimensions"], summary.get("suppressed", 0)
    levels = list(dict.fromkeys([tuple(dimensions), *((name,) for name in dimensions)])) if dimensions else []
    # Each fact was suppressed by itself, so a group could keep the metrics of one and lose those of another.
    several = len({summary["catalog"]["metrics"][metric]["fact"] for metric in summary["metrics"]}) > 1
    migrated = summary | {"format": 2}
    for window in ("current", "prior"):
        if (part := summary.get(window)) and (suppressed or summary["catalog"].get("min_cell", 0) > 1):
            lacking = [
                metric
                for metric in summary["metrics"]
                if (several and not _lacks(part["total"], metric) and any(_lacks(g, metric) for g in part["groups"]))
                or (suppressed if window == "current" else not _adds_up(part, metric, summary["catalog"]))
            ]
            # Where the number is not known, two is the least that can have been withheld.
            count = suppressed if window == "current" and suppressed else 2
            withheld = [{"metric": metric, "by": by, "groups": count} for metric in lacking for by in levels]
            migrated[window] = part | {"withheld": withheld}
    return migrated


def _lacks(group: Json, metric: str) -> bool:
    return group["values"][metric] is None and metric not in group["parts"]


def _adds_up(part: Json, metric: str, catalog: Json) -> bool:
    def amount(group: Json) -> Decimal:
        return Decimal(group["parts"][metric][1] if metric in group["parts"] else group["values"][metric] or 0)

    rounding = Decimal("0.005") * (catalog["metrics"][metric]["unit"] == "money")
    levels = (part["groups"], *part.get("subtotals", {}).values())
    adds_up = all(abs(amount(part["total"]) - sum(map(amount, own))) <= rounding * len(own) for own in levels)
    return bool(adds_up and catalog["metrics"][metric]["kind"] != "distinct")
