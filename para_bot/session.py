"""One run's parts, wired together. Each is built, and its libraries imported, when first needed."""

import copy
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from para_bot.config import CONFIG_NAME, Config, ModelConfig
from para_bot.config.validation import nearest
from para_bot.document.digest import file_digest
from para_bot.engine.cache import cache_folder
from para_bot.engine.conditions import Conditions, present_recipe, settings_digest
from para_bot.engine.judge_file import JudgeFile
from para_bot.engine.logs import append_record
from para_bot.engine.options import OnSaved, Options, Progress
from para_bot.engine.revival import find_revivals, revive
from para_bot.engine.scan import Scan, scan_language
from para_bot.errors import UsageError
from para_bot.languages import normal_code
from para_bot.results import ENTAILMENT, AcceptedPage, Gap, LanguageResult
from para_bot.site.pages import Site
from para_bot.site.sparse import check_nothing_is_hidden
from para_bot.site.tree import Tree
from para_bot.site.upstreams import Upstreams
from para_bot.state.paths import TRACE, language_folder, terms_path
from para_bot.state.side_files import JudgeRecord
from para_bot.translate.budget import Budget
from para_bot.translate.judge.choice import chat_judge
from para_bot.translate.prompts import Prompts, load_prompts
from para_bot.translate.relay import Models, Relay

if TYPE_CHECKING:
    from para_bot.accept.model import Acceptance
    from para_bot.quality.glossary import Glossary, Terms
    from para_bot.quality.rules import Checker
    from para_bot.report.adoption import Adoption
    from para_bot.translate.judge import Judge
    from para_bot.translate.loop import Translator
    from para_bot.translate.model import Model


@dataclass
class Shared:
    """What all the sessions of one run have in common."""

    relay: Relay = field(default_factory=Relay)
    models: "dict[str, Model]" = field(default_factory=dict)
    largest_page: int = 0  # it sets the context size, of which a second would make Ollama reload the model
    disk: Tree | None = None  # for replies that are to outlast a kill; by default the working tree


class Session:
    """Runs on one working tree with one config.

    With `PARA_DEBUG` set in `env`, every prompt and reply is recorded. Sessions that share `upstreams` read
    another repository at the same commit.
    """

    def __init__(
        self,
        root: Path,
        config: Config,
        env: Mapping[str, str],
        *,
        budget: Budget | None = None,
        on_progress: Callable[[Progress], None] = lambda _: None,
        tree: Tree | None = None,
        upstreams: Upstreams | None = None,
        shared: Shared | None = None,
    ) -> None:
        self.root, self.config, self.env = root, config, env
        self.budget = budget or Budget(config.limits.minutes, config.limits.tokens)
        self.on_progress = on_progress
        self.upstreams = upstreams or Upstreams(root, env, partial(cache_folder, env))
        self.site = Site(root, config, tree, self.upstreams)
        self.shared = shared or Shared()

    def with_keys(self, **keys: object) -> "Session":
        """Return a session with other models or another mode, which shares pages, clients and budget."""
        other = copy.copy(self)
        other.config = structs.replace(self.config, **keys)
        return other

    def languages(self, wanted: tuple[str, ...] = ()) -> list[str]:
        """Return the configured languages that `wanted` names, in any letter case; all if it is empty."""
        known = {normal_code(code): code for code in self.config.languages}
        names = [name for each in wanted for name in normal_code(each).replace(",", " ").split()]
        for name in names:
            if name not in known:
                raise UsageError(
                    f"`{name}` is not a language in {CONFIG_NAME}. {nearest(name, known.values())}"
                )
        return [code for name, code in known.items() if name in names or not names]

    @cached_property
    def glossary(self) -> "Glossary":
        from para_bot.quality.glossary import MAX_BYTES, Glossary, parse_glossary

        if not (name := self.config.glossary):
            return Glossary()
        if (content := self.site.tree.read(name, MAX_BYTES + 1)) is None:
            raise UsageError(
                f"{CONFIG_NAME}: the glossary `{name}` does not exist. Its path counts from {self.root}."
            )
        return parse_glossary(content, name, self.config.source_language)

    def terms(self, lang: str) -> "Terms":
        """Return a language's terms: the glossary's, and those that its reviewers have settled."""
        from para_bot.quality.glossary import Terms
        from para_bot.quality.glossary.settled import read_settled, with_settled

        settled = read_settled(self.site.tree.read(terms_path(lang)), terms_path(lang))
        return Terms(with_settled(self.glossary.terms(lang), settled.items()), self.config.source_language)

    def settle_terms(self, lang: str, terms: Mapping[str, str]) -> None:
        """Record translations of terms for one language. Its next sync mends the model's sentences."""
        from para_bot.quality.glossary.settled import read_settled, settled_text, with_settled

        tree, path = self.site.tree, terms_path(lang)
        with tree.locked():
            settled = with_settled((), (*read_settled(tree.read(path), path).items(), *terms.items()))
            tree.write(path, settled_text({term.source: term.target for term in settled}))

    @cached_property
    def prompts(self) -> Prompts:
        tree, folder = self.site.tree, self.config.prompts
        if folder and not all(map(tree.is_inside, (folder, *tree.walk(folder)))):
            raise UsageError(
                f"{CONFIG_NAME}: `prompts` holds a symbolic link that leads out of the repository."
            )
        return load_prompts(self.root / folder if folder else None)

    def checker(self, lang: str) -> "Checker":
        from para_bot.quality.rules import Checker

        config, terms = self.config, self.terms(lang)
        return Checker(config.source_language, lang, config.checks, terms, typography=config.typography)

    def model(self, config: ModelConfig) -> "Model":
        """Return the model's client. It is shared, so that a dead server is waited for only once."""
        from para_bot.models import connect

        models = self.shared.models
        if repr(config) not in models:
            models[repr(config)] = connect(config, self.env)
        return models[repr(config)]

    def models_of(self, lang: str) -> Models:
        """Return the names of the models that a language asks, by server."""
        found: dict[str, set[str]] = {}
        roles = self.config.translator(lang), self.config.corrector(lang), self.chat_judge(lang)
        for model in filter(None, roles):
            for url in model.url:
                found.setdefault(url.rstrip("/"), set()).add(model.name)
        return found

    def chat_judge(self, lang: str) -> ModelConfig | None:
        """Return the chat model that judges the language, if one does."""
        return chat_judge(self.config, lang, self.prompts.own)

    def judge_name(self, lang: str) -> str:
        """Return the name of the language's judge; empty if the judge is off."""
        if chat := self.chat_judge(lang):
            return chat.name
        return ENTAILMENT if self.config.validator.enabled else ""

    def last_calibration(self, lang: str) -> JudgeRecord:
        """Return what is recorded of the test of the language's judge. Only a chat model takes one."""
        chat = self.chat_judge(lang)
        return JudgeFile(self.site.tree, lang).last(chat.name) if chat else JudgeRecord()

    @cached_property
    def entailment(self) -> "Judge | None":
        """The default judge; None, after a warning, if it cannot be had."""
        from para_bot.entailment import entailment_judge
        from para_bot.entailment.files import UnavailableError

        try:
            return entailment_judge(self.env, cache_folder(self.env))
        except UnavailableError as error:
            logging.getLogger(__name__).warning("%s", error)
            return None

    def translator(self, lang: str, records: JudgeFile | None = None) -> "Translator":
        """Return a language's translation loop. By default, what it learns is kept with the state."""
        from para_bot.translate.loop import Translator

        config = self.config
        debug = self.env.get("PARA_DEBUG", "").lower() not in ("", "0", "false")
        return Translator(
            config,
            lang,
            translator=self.model(config.translator(lang)),
            judge=self.model(config.judge(lang)) if config.validator.enabled else None,
            entailment=(lambda: self.entailment) if self.judge_name(lang) == ENTAILMENT else None,
            corrector=self.model(config.corrector(lang)),
            checker=self.checker(lang),
            prompts=self.prompts,
            budget=self.budget,
            trace=partial(append_record, self.site.tree, TRACE) if debug else None,
            records=records or JudgeFile(self.site.tree, lang),
            relay=self.shared.relay,
        )

    def scan(self, lang: str, options: Options) -> Scan:
        """Return which of a language's pages need work, and fit into the instalment if there is one."""
        config = self.config
        tried_with = (
            config.translator(lang).name,
            config.corrector(lang).name,
            config.mode,
            config.style_for(lang),
        )
        stamp = file_digest(
            repr((tried_with, self.prompts.fingerprint, sorted(config.checks.items()))).encode()
        )[:8]
        terms = self.terms(lang) if config.glossary or self.site.tree.exists(terms_path(lang)) else None
        judge = self.last_calibration(lang) if config.validator.enabled else None
        sections = (*self.site.sections, *self.site.label_sections(lang))
        settings = {section: settings_digest(self.site.config, lang, section) for section in sections}
        check_nothing_is_hidden(self.site, lang)
        recipe = str(present_recipe(config, lang, self.prompts))
        scan = scan_language(self.site, lang, options, Conditions(settings, stamp, terms, judge, recipe))
        if options.instalment and options.instalment.max_pages and (scan.work or scan.deleted):
            from para_bot.instalment.choice import cut_to_instalment

            return cut_to_instalment(scan, options.instalment)
        return scan

    def sync(self, lang: str, options: Options, on_saved: OnSaved | None = None) -> LanguageResult:
        """Bring one language of the working tree up to date.

        A failed model server is reported in the result's `error`; bad usage raises `UsageError`.
        """
        config, tree = self.config, self.site.tree
        last = self.last_calibration(lang)
        blank = LanguageResult(
            lang,
            model=config.translator(lang).name,
            judge=self.judge_name(lang),
            calibration=last.outcome,
            threshold=config.validator.threshold,
            rules_off=tuple(name for name, on in config.checks.items() if not on),
        )
        scan = self.scan(lang, options)
        revivals = find_revivals(scan) if scan.missing else []
        if scan.is_idle and not revivals:
            return structs.replace(blank, pages=tuple(scan.settled), waiting=len(scan.waiting))
        from para_bot.engine.run import Engine

        with tree.locked() as waited:
            if waited or scan.interrupted:
                tree.recover(language_folder(lang))
                scan = self.scan(lang, options)
            if revived := revive(tree, revivals):
                scan = self.scan(lang, options)
            shared = self.shared
            shared.largest_page = shared.largest_page or max((work.size for work in scan.work), default=0)

            def prepared() -> "Translator":
                translator = self.translator(lang)
                translator.prepare(shared.largest_page)
                return translator

            engine = Engine(
                scan, prepared, self.budget, blank, self.on_progress, revived, shared.disk or tree
            )
            return engine.run(on_saved)

    def adopt(self, lang: str, options: Options, made_from: str = "", *, accept: bool = False) -> "Adoption":
        """Record one language's translations as they are. See `Adopter`."""
        from para_bot.adopt.adopter import Adopter

        tree = self.site.tree
        with tree.locked():
            tree.recover(language_folder(lang))
            scan = self.scan(lang, options)
            translator = self.translator(lang) if scan.conditions.has_judge else None
            return Adopter(scan, translator, self.budget, made_from).run(accept=accept)

    def accept(self, lang: str, acceptances: Mapping[str, "Acceptance"]) -> list[AcceptedPage]:
        """Record what a person said of each translated page. No model is asked, and no page changes."""
        from para_bot.accept.pages import accept_pages

        with self.site.tree.locked():
            self.site.tree.recover(language_folder(lang))
            return accept_pages(self.scan(lang, Options()), acceptances)

    def gaps(self, lang: str) -> tuple[Gap, ...]:
        """Return what a reader of the language's site will still see untranslated."""
        from para_bot.site.coverage import site_gaps

        return (*site_gaps(self.site, lang), *self._page_gaps)

    @cached_property
    def _page_gaps(self) -> list[Gap]:
        from para_bot.site.coverage import page_gaps

        return list(page_gaps(self.site))
