"""The settings, model and glossary that a page was translated under, as digests for its checkpoint."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from para_bot.config import Config
from para_bot.document.digest import file_digest
from para_bot.formats import PARSER_VERSION
from para_bot.results import Totals
from para_bot.site.section import Section
from para_bot.state.recipes import Recipe
from para_bot.state.side_files import JudgeRecord
from para_bot.translate.families import family_of
from para_bot.translate.prompts import Prompts

if TYPE_CHECKING:
    from para_bot.quality.glossary import Terms


@dataclass(frozen=True, slots=True)
class Conditions:
    settings: Mapping[Section, str]  # see `settings_digest`
    stamp: str  # a digest of the model and prompts
    terms: "Terms | None"  # None without a glossary, which saves importing its code
    judge: JudgeRecord | None  # None if the judge is off
    recipe: str  # that new text is made with

    @property
    def has_judge(self) -> bool:
        """Whether a judge is on, and has not failed its test."""
        return self.judge is not None and self.judge.verdict != "failed"

    @property
    def glossary(self) -> str:
        """A digest of all the language's terms."""
        return self.terms.fingerprint if self.terms else ""

    def terms_in(self, source: bytes) -> str:
        """Return a digest of the terms in a page, so that editing the glossary leaves other pages alone."""
        if not self.terms or not self.glossary:
            return ""
        words = " ".join(re.sub(r"\]\([^)]*\)|[*_\[\]>]", " ", source.decode(errors="replace")).split())
        found = sorted(term.fingerprint for term in self.terms.find(words))
        return file_digest(" ".join(found).encode())[:12] if found else ""


def present_recipe(config: Config, lang: str, prompts: Prompts) -> Recipe:
    """Return what a language is translated with. Only the user's choices count, so no release changes it."""
    model, style = config.translator(lang), config.style_for(lang)
    family = family_of(model)
    role = family.prompt if family else "translator"
    samples = (text for sample in style.samples for text in (sample.source, sample.target))
    return Recipe(
        model.name.removesuffix(":latest"),
        _digest_of_words(style.tone or "", style.instructions, *samples),
        _digest_of_words(prompts.texts[role]) if role in prompts.own else "",
    )


def _digest_of_words(*texts: str) -> str:
    words = " ".join(texts).split()
    return file_digest(" ".join(words).encode())[:6] if words else ""


def notice_digest(config: Config, lang: str, totals: Totals) -> str:
    """Return a digest of what a page's notice follows from; empty if it needs none."""
    waits = totals.pending + totals.todo, totals.stale + totals.unsure
    facts = tuple(map(bool, (totals.unread, totals.is_mostly_unread, *waits)))
    if not (config.notice and any(facts)):
        return ""
    return file_digest(repr((facts, config.languages[lang].notice)).encode())[:12]


def settings_digest(config: Config, lang: str, section: Section) -> str:
    """Return a digest of the settings that shape a section's translated pages."""
    syntax, spec = section.syntax, section.syntax.spec
    facts = (
        spec.name, syntax.front_matter, syntax.keep_quoted, spec.heading_id, spec.slug.__name__,
        config.anchors, config.languages[lang].toc, config.validator.threshold,
        syntax.attributes, syntax.protect, PARSER_VERSION,
    )  # fmt: skip
    optional = syntax.keys, syntax.with_navigation, section.files.overlay  # count only where one is set
    return file_digest(repr(facts + optional * any(optional)).encode())[:12]
