"""Which runs tell of the home's stored deals, and who sees those."""

from functools import cache

from iris_wot.documents import digest
from iris_wot.hive.users import Role, User
from iris_wot.wot.runtime.ledger.run import Run


def tells_of_stored_deals(run: Run) -> bool:
    """A run says so itself, unless it was stored before there was a right to them."""
    if not run.web and "paper" in run.inputs:
        return bool(run.inputs["paper"]["of_stored_deal"])
    if run.web or not (credit := run.inputs.get("credit")):
        return False
    if "stored" in credit:
        return bool(credit["stored"])
    if "stop" in credit:
        return not set(credit["stop"]["choices"]) <= _synthetic_choices()
    return not credit["case"]["synthetic"] and _could_have_been_asked_for(run)


def seen_without_the_right(user: User, run: Run) -> bool:
    """Of a run that `tells_of_stored_deals`."""
    if "paper" in run.inputs:  # the tie-out of a memo's export, which goes to those who review it
        return Role.REVIEWER in user.roles and user.covers(run.scope, run.within)
    if run.requester == user.name and _may_have_been_sent(run):
        return True
    # A memo must reach those who review it. A list of deals to choose from need not.
    return "case" in run.inputs["credit"] and Role.REVIEWER in user.roles and user.covers(run.scope, run.within)


def _may_have_been_sent(run: Run) -> bool:
    """Of a run that `tells_of_stored_deals` for want of proof: its will is the one that a deal sent alone is given."""
    from iris_wot.credit.deal import Deal
    from iris_wot.jobs.memo.request import will_of

    credit = run.inputs["credit"]
    if "stored" in credit or "case" not in credit or run.follows or run.request_digest:
        return False
    return run.will == will_of(Deal.model_validate(credit["case"]["deal"]))


def _could_have_been_asked_for(run: Run) -> bool:
    """Such a run holds a deal that was sent just as it holds a stored one, so only its request can show which it is."""
    if run.scope or run.inputs["credit"]["beside"]:
        return False  # a scope covered no stored deal, and only a deal that was sent had words beside it
    if run.follows or not run.request_digest:
        return True
    catalogs: tuple[dict[str, str], ...] = ({}, {"catalog": ""}, {"catalog": run.inputs["catalog"]})
    return run.request_digest in (digest({"question": run.will, **catalog}) for catalog in catalogs)


@cache
def _synthetic_choices() -> frozenset[str]:
    from iris_wot.credit.stored import stored_deals

    return frozenset(f"Credit memo for {each.deal.borrower}" for each in stored_deals(None, demo=True) if each.deal)
