"""What the review screen offers for a passage, sent through `generate` as the page would send it."""

from iris_wot.server.pages.bag_fields import BagFields
from iris_wot.server.pages.passages import passages, proofs_stand
from tests.jobs.test_commentary import FIRST, FIVE, commentary, revised
from tests.support.documents import reviewed

PLACE = "executive_summary"


def summary(content):
    return next(p for p in passages(BagFields({"report_content": content.model_dump(mode="json")})) if p.place == PLACE)


def shown_as_proved(content):
    checked = reviewed(FIVE, content).model_dump(mode="json")
    fields = BagFields({"report_content": content.model_dump(mode="json"), "compliance_result": checked})
    return proofs_stand(fields, passages(fields))


def sent(content, edit, words=None, by="ana"):
    return revised(content, place=PLACE, text=edit.before + (edit.text if words is None else words) + edit.after, by=by)


def test_each_reviewer_changes_their_own_remark_and_no_other():
    at = len(FIRST.sentences[PLACE])
    content = sent(FIRST, summary(FIRST).addition(), "Noted, with no full stop")
    content = sent(content, summary(content).addition(), "Agreed.", "bob")
    assert [summary(content).is_by(index, "ana") for index in (0, at, at + 1)] == [False, True, False]
    content = sent(content, summary(content).edit(at), "Noted twice")
    assert commentary(content) == [(PLACE, "Noted twice", "ana"), (PLACE, "Agreed.", "bob")]
    content = sent(content, summary(content).edit(at), "")
    assert commentary(content) == [(PLACE, "Agreed.", "bob")]
    assert content.sentences[PLACE][:at] == FIRST.sentences[PLACE]


def test_of_two_equal_numbers_only_the_chosen_one_is_marked():
    content = sent(FIRST, summary(FIRST).addition(), "One peer budgets for 4.25% and another hopes for 4.25%.")
    for marking, statuses, status in ((1, ["untied", "outside"], "revise"), (0, ["outside", "outside"], "pass")):
        content = sent(content, summary(content).edit(len(FIRST.sentences[PLACE]), marking))
        assert [number.status for number in content.sentences[PLACE][-1].numbers] == statuses
        assert reviewed(FIVE, content).status == status and shown_as_proved(content)


def test_text_that_its_sentences_do_not_make_up_is_held_and_never_shown_as_proved():
    content = sent(FIRST, summary(FIRST).addition(), "The committee noted the memo.")
    for sentences in (content.sentences[PLACE][:-1], content.sentences[PLACE][::-1], ()):
        broken = content.model_copy(update={"sentences": {**content.sentences, PLACE: sentences}})
        assert ("claim-verifiable", "blocker", PLACE) in [
            (each.rule, each.severity, each.place) for each in reviewed(FIVE, broken).findings
        ]
        assert not summary(broken).recorded and not shown_as_proved(broken)
