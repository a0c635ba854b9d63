"""What an overview covers: the catalog's own headlines and topics, or sensible ones where it names none."""

from iris_wot.warehouse.catalog import MAX_HEADLINES, Catalog, Text, Topic


def headlines_of(catalog: Catalog) -> tuple[str, ...]:
    """By default the first amount of each fact, then the rates of risk, then the other totals."""
    if catalog.headlines:
        return catalog.headlines
    budgets = {metric.budget for metric in catalog.metrics.values()}
    own = {name: each for name, each in catalog.metrics.items() if not each.derived and name not in budgets}
    totals = sorted((name for name in own if own[name].kind != "ratio"), key=lambda name: own[name].unit != "money")
    sizes = [name for name in totals if not own[name].worse]
    firsts = [name for name in sizes if name == next(n for n in sizes if own[n].fact == own[name].fact)]
    chosen = dict.fromkeys([*firsts[:3], *_risks(catalog)[:2], *firsts, *sizes, *own])
    return tuple(chosen)[:MAX_HEADLINES]


def topics_of(catalog: Catalog) -> dict[str, Topic]:
    """By default only risk, which is credit risk where it is first measured on loans."""
    if catalog.topics or not (risks := _risks(catalog)[: MAX_HEADLINES - 1]):
        return catalog.topics
    metrics = catalog.metrics
    facts = {metrics[name].fact for name in risks}
    sizes = [name for name in headlines_of(catalog) if metrics[name].fact in facts and name not in risks]
    lent = {each.fact for each in metrics.values() if "loan" in each.label.en.lower()}
    synonyms = ("credit risk", "credit quality", "asset quality", "risque de crédit") * (metrics[risks[0]].fact in lent)
    return {"risk": Topic(label=Text(en="risk", fr="risque"), synonyms=synonyms, metrics=(*risks, *sizes[:1]))}


def _risks(catalog: Catalog) -> list[str]:
    found = [name for name, each in catalog.metrics.items() if each.worse and not each.derived]
    return sorted(found, key=lambda name: catalog.metrics[name].unit != "percent")
