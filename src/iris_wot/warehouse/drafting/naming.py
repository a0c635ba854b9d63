"""What a column is called in a catalog: by its heading, by its meaning, or as the user has named it."""

from dataclasses import replace

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.books import Book, Seen
from iris_wot.warehouse.drafting.draft import Called, Draft
from iris_wot.warehouse.drafting.studied import CURRENCY
from iris_wot.warehouse.drafting.words import Names, label, names, says, without_span


def called(each: Seen, book: Book, draft: Draft, text: str = "") -> Called:
    """`text` is a shorter name than its heading. Its meaning's words come only if no other column could have them."""
    own = label(each.heading)
    found = names(text or own)
    if each.column.role == "amount" and says(found.en, "thing"):  # an amount headed `Crédit` is no loan
        found = Names(own, own)
    result = Called.of(found, each.heading, own, text)
    result = replace(result, usual=(*result.usual, *filter(None, [without_span(own)])))
    if book.meaning(each.meaning) == [each] and each.meaning in draft.lending.meanings:
        meant = meaning_called(each.meaning, book, draft, each.heading)
        result = Called(meant.label, result.headings, (*meant.usual, *result.usual), meant.loose)
    if each.meaning == CURRENCY and book.meaning(CURRENCY) == [each] and not each.says("currency"):
        result = Called.of(names(CURRENCY), each.heading, own, text)
    if each.called:
        earlier = (result.label.en, result.label.to("fr"))
        result = replace(result, label=Text(en=each.called), usual=(*earlier, *result.usual))
    return result


def meaning_called(name: str, book: Book, draft: Draft, heading: str = "") -> Called:
    meanings = draft.lending.meanings
    meaning = meanings[name]
    # The balance of deposits is no loan book.
    of_loans = book.is_lending or says(heading, "lending")
    usual = meaning.spoken if of_loans else [text for text in (*meaning.en, *meaning.fr) if not says(text, "lending")]
    standing_in = [other for key, other in meanings.items() if other.instead == name and not book.meaning(key)]
    loose = [text for other in standing_in for text in other.spoken] if of_loans else []
    return Called(meaning.label(heading), (), usual, loose)


def qualified(name: Called, book: Book) -> Called:
    if not book.qualifier or book.qualifier in name.label.en:
        return name
    text = Text(en=f"{book.qualifier} {name.label.en}", fr=f"{name.label.to('fr')} {book.qualifier}")
    return Called(text, (), (name.label.en, name.label.to("fr"), *name.headings), (*name.usual, *name.loose))


def the_one(name: str, book: Book, draft: Draft) -> Seen | None:
    """The column of a meaning. Where several could be it, the first stands in until the user has said which."""
    if len(found := book.meaning(name)) < 2:
        return next(iter(found), None)
    headings = {each.heading: each for each in found}
    if told := draft.interview.answer(f"which.{name}", headings):
        return headings[told]
    meant = draft.lending.meanings[name].label()
    text = Text(en=f"Which column is the {meant.en}?", fr=f"Quelle colonne correspond à « {meant.to('fr')} » ?")
    choices = {heading: Text(en=heading) for heading in headings}
    key = draft.doubt(book.table.name, f"which.{name}", text, choices, of_data=False)
    return replace(found[0], doubts=(*found[0].doubts, key))
