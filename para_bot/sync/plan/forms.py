"""Revises a unit that holds several forms, such as a plural's. Each is translated as a whole sentence."""

from msgspec.structs import replace

from para_bot.document.format import Message, Prose
from para_bot.sync.plan.segments import Revision, segment_of
from para_bot.sync.plan.sentences import revise


def revise_forms(message: Message, languages: tuple[str, str], prose: Prose, *, by_person: bool) -> Revision:
    """Return the revision that keeps each form whose source is the same, and translates the others."""
    phrase = message.phrase
    if message.earlier:
        old, current = message.earlier
        whole = revise(old, phrase, current, languages, prose, by_person=by_person)
    else:
        segment = segment_of(phrase, prose)
        whole = Revision((segment,), phrase.tags, dropped=not isinstance(segment, str))
    forms = {
        name: tuple(revise_forms(each, languages, prose, by_person=by_person) for each in messages)
        for name, (_, messages) in message.choices.items()
    }
    parts = [whole, *(form for each in forms.values() for form in each)]
    return replace(
        whole,
        tags={**whole.tags, **{name: tag for name, (tag, _) in message.choices.items()}},
        forms=forms,
        kept=" ".join(part.kept for part in parts if part.kept),
        dropped=any(part.dropped for part in parts),
        unpatched=any(part.unpatched for part in parts),
    )
