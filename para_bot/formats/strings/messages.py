"""A string that holds all of its forms, in ICU or between bars, as the whole sentences that it can show."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct, structs

from para_bot.document.format import Message
from para_bot.document.phrase import Phrase, Sample, Tag
from para_bot.formats.strings import bars, icu
from para_bot.formats.strings.placeholders import mask, slotted
from para_bot.formats.strings.plurals import CATEGORIES, Form, Plural

Earlier = tuple[str, str] | None  # an old source, and its translation
_Forms = Mapping[str, str]  # texts by label
_ALONE = "<x1/>"
MARK = "⟦[^⟧]*⟧"  # stands for a choice while the words around it are read


class Context(Struct, frozen=True):
    """What is needed to translate and write one string."""

    protect: tuple[str, ...]
    languages: tuple[str, str]
    by_cldr: bool = False  # see `bars.follows_cldr`
    usual_forms: int = 0  # how many the translation has between bars, where the source has this many


def message(source: str, earlier: Earlier, context: Context) -> Message:
    """Return a string with the forms that its translation needs, each with what it said `earlier`."""
    if not (icu.choices(source) or bars.is_plural(source)):
        return _of_own_forms(source, earlier, context)
    if not icu.choices(source):
        return _of_bars(source, earlier, context)
    was, said = ([choice.forms for choice in icu.choices(text)] for text in earlier or ("", ""))
    is_untranslated = was and was == said  # only the words around its choices are translated
    return _of_icu(Form(source, None), None if is_untranslated else earlier, context)


def lacks_forms(source: str, translation: str, context: Context, *, by_person: bool) -> bool:
    """Return whether a translation would be wrong for some number.

    Only the team knows how many forms between bars its app reads. A person's single form may suit any number.
    """
    if not icu.choices(source):
        may_lack = bars.is_plural(source) and not by_person
        return may_lack and len(bars.split(translation)) < len(_bar_labels(source, 0, context))
    for choice in icu.choices(translation):
        is_open = choice.type != "select" and (len(choice.forms) > 1 or not by_person)
        if is_open and not _plural(choice, choice.forms, context).is_served_by(choice.forms):
            return True
        nested = filter(icu.choices, choice.forms.values())
        if any(lacks_forms(form, form, context, by_person=by_person) for form in nested):
            return True
    return False


def has_own_forms(source: str, translation: str) -> bool:
    """Return whether a translation chooses between forms, and its source does not."""
    if icu.choices(translation):
        return not icu.choices(source)
    return "|" not in source and bars.is_plural(translation) and bool(bars.NUMBER.search(source))


def _of_own_forms(source: str, earlier: Earlier, context: Context) -> Message:
    """Return the message for a string such as "Cups: {n}", with the forms that its translator gave it.

    They go if the source has lost their variable, or has a `#` that would become their number.
    """
    if earlier and has_own_forms(*earlier):
        was, said = earlier
        if not (found := icu.choices(said)):
            return _of_bars(source, earlier, context)
        variable = re.compile(rf"\{{\s*{re.escape(found[0].variable)}\s*[,}}]")
        if "#" not in source and (variable.search(source) or not variable.search(was)):
            new, old = (f"{found[0].head} other {{{text}}}}}" for text in (source, was))
            return _of_icu(Form(new, None), (old, said), context)
    return _leaf(Form(source, None), ("", ""), context)


def _of_icu(form: Form, earlier: Earlier, context: Context, *, in_choice: bool = False) -> Message:
    """Return the message for an ICU string, or for one of its forms.

    The words around a choice go into each form, since they may have to agree with it. With choices on several
    variables that would multiply the forms, and a `#` would become another number.
    """
    text, found = form.text.strip(), icu.choices(form.text)
    is_one = len({(choice.variable, choice.type, choice.offset) for choice in found}) == 1
    if is_one and "#" not in icu.replaced(text, lambda _: ""):
        old, own = (icu.whole_forms(x, found[0].variable) or {"": x} for x in earlier or ("", ""))
        choice = _choice(found[0], icu.whole_forms(text, found[0].variable), old, own, form.sample, context)
        return Message(Phrase(_ALONE, {"x1": choice[0]}), None, {"x1": choice})
    (marked, choices), (was, old_choices), (said, own_choices) = map(_marked, (text, *(earlier or ("", ""))))
    if not found:
        was, said = earlier or ("", "")
    elif not choices.keys() == old_choices.keys() == own_choices.keys():
        said = ""
    outer = _leaf(Form(marked, form.sample), (was, said), context, in_choice=in_choice)
    inner = {}
    for name, tag in outer.phrase.tags.items():
        if each := choices.get(tag.open):
            old, own = (x[tag.open].forms if tag.open in x else {} for x in (old_choices, own_choices))
            inner[name] = _choice(each, each.forms, old, own, form.sample, context)
    return outer._replace(choices=inner)


def _marked(text: str) -> tuple[str, dict[str, icu.Choice]]:
    """Return a text with a placeholder for each choice, and the choices by those."""
    choices: dict[str, icu.Choice] = {}
    seen: Counter[str] = Counter()

    def mark(choice: icu.Choice) -> str:
        seen[choice.variable] += 1
        choices[placeholder := f"⟦{choice.variable} {seen[choice.variable]}⟧"] = choice
        return placeholder

    return icu.replaced(text, mark), choices


def _choice(
    choice: icu.Choice, new: _Forms, old: _Forms, own: _Forms, sample: Sample | None, context: Context
) -> tuple[Tag, tuple[Message, ...]]:
    """Return a choice's tag and forms. `own` translates `old`; the label "" is for a text with no choice."""
    kept = [x for x in own if x and (x in new or x not in old or x in CATEGORIES)]
    labels = sorted(dict.fromkeys([*new, *kept]), key=lambda label: label == "other")
    if choice.type != "select":
        exact = [label for label in labels if label not in CATEGORIES]
        needed = _plural(choice, new, context).needed(exact, rare=not any(own.values()))
        labels = [*exact, *(label for label in CATEGORIES if label in needed or label in kept)]

    def forms(texts: _Forms) -> dict[str, Form]:
        if choice.type == "select":
            return {label: Form(texts.get(label, _general(texts)), sample) for label in labels}
        return _plural(choice, texts, context).forms(labels)

    wanted, was = forms(new), forms(old)
    messages = (
        _of_icu(form, (was[label].text, own.get(label, own.get("", ""))), context, in_choice=True)
        for label, form in wanted.items()
    )
    markup = "".join(f" {label} {{{slotted(form.text)}}}" for label, form in wanted.items())
    return Tag(f"{choice.head}{markup}}}", kind="choice"), tuple(messages)


def _plural(choice: icu.Choice, texts: _Forms, context: Context) -> Plural:
    ordinal = choice.type == "selectordinal"
    texts = {**texts, "other": _general(texts)}
    return Plural(texts, context.languages, ordinal, choice.variable, choice.offset)


def _general(texts: _Forms) -> str:
    return texts.get("other", list(texts.values())[-1] if texts else "")


def _of_bars(source: str, earlier: Earlier, context: Context) -> Message:
    own = bars.split(earlier[1]) if earlier else []
    labels = _bar_labels(source, len(own) * (len(own) > 1), context)
    wanted, was = (_bar_forms(text, labels, context) for text in (source, earlier[0] if earlier else ""))
    said = own if len(own) == len(labels) else [""] * len(labels)
    forms = (_leaf(wanted[x], (was[x].text, text), context) for x, text in zip(labels, said, strict=True))
    spelt = source if "|" in source or not earlier else earlier[1]
    tag = Tag((" | " if " | " in spelt else "|").join(slotted("") for _ in labels), kind="choice")
    return Message(Phrase(_ALONE, {"x1": tag}), None, {"x1": (tag, tuple(forms))})


def _bar_labels(source: str, count: int, context: Context) -> Sequence[str]:
    in_source = len(bars.split(source))
    return bars.labels(context.languages[1], in_source, count or context.usual_forms, by_cldr=context.by_cldr)


def _bar_forms(source: str, labels: Collection[str], context: Context) -> dict[str, Form]:
    texts = [text.strip() for text in bars.split(source)]
    own = bars.labels(context.languages[0], len(texts), len(texts), by_cldr=context.by_cldr)
    by_label = {"other": texts[-1], **dict(zip(own, texts, strict=False))}
    return Plural(by_label, context.languages).forms(labels)


def _leaf(form: Form, earlier: tuple[str, str], context: Context, *, in_choice: bool = False) -> Message:
    """Return the message for a text with no choice. A blank is no translation."""
    protect = (MARK, *context.protect)
    new, was, said = (mask(text.strip(), protect, in_choice=in_choice) for text in (form.text, *earlier))
    pair = (was, said) if was.text and said.text else None
    return Message(structs.replace(new, sample=form.sample), pair, {})
