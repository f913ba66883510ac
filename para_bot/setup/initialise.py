"""Carries out `init`: the config, the workflow, and the site's own languages."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from para_bot.config import CONFIG_NAME, Config, Files, ModelConfig, load_config, parse_config, parse_yaml
from para_bot.errors import PageError
from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.detect import generator_in
from para_bot.setup import readme, starter
from para_bot.setup.changes import apply
from para_bot.setup.entries import all_files
from para_bot.setup.extend import missing_from
from para_bot.setup.origin import UnknownOriginError, home_of, installed_origin
from para_bot.setup.recognise import Recognised
from para_bot.setup.workflow import SET_USES, WORKFLOW, source_branches, workflow_text, workflow_warnings
from para_bot.site.pages import Site
from para_bot.site.tree import Tree


class Initialiser:
    """Makes the changes that are missing. `by_hand` collects those that it leaves to a person."""

    def __init__(self, tree: Tree, site: Recognised, say: Callable[[str], None], *, edits_site: bool) -> None:
        self._tree, self._site, self._say, self._edits_site = tree, site, say, edits_site
        self.by_hand: list[str] = []

    def run(
        self, config: Config | None, folders: Mapping[str, str], model: ModelConfig, *, only_named: bool
    ) -> None:
        """Set up each language. `folders` has what `{lang}` stands for, and `config` is the present one."""
        site, generator = self._site, self._site.generator
        files = all_files(self._tree, site, only_named=only_named)
        configured = {each.source: each for each in reversed(config.files)} if config else {}
        pages = configured.get(files[0].source, files[0])
        is_known = generator.can_turn_on(pages)
        may_write_labels = self._edits_site or not generator.labels_are_config
        navigation = generator.folder if is_known and may_write_labels else ""
        self.write_own_files(config, folders, files, navigation, model)
        if any(map(readme.is_readme, files)):
            self._make(readme.switcher_changes(Site(self._tree.root, load_config(self._tree.root, {}))))
        for code, folder in () if readme.is_readme(pages) else folders.items():
            if is_known:
                self._make(_site_changes(site, pages, code, folder))
            elif folder not in site.translations or generator.needs_plugin:
                self.by_hand.append(generator.advice.format(lang=folder))
        for entry in [pages] if config else files:
            self._say(f"Translations of {entry.source} go to {entry.target}.")

    def write_own_files(
        self,
        config: Config | None,
        folders: Mapping[str, str],
        files: list[Files],
        navigation: str,
        model: ModelConfig,
    ) -> None:
        """Write or extend the config, and write the workflow."""
        if config:
            self._write_config(list(missing_from(config, folders, files, navigation)))
        else:
            text = starter.config_text(self._site.language, folders, files, navigation, model)
            self._write_config([lambda _: text])
        self._write_workflow(load_config(self._tree.root, {}))

    def _write_config(self, edits: list[Callable[[str], str]]) -> None:
        """Make the edits to `.para.yml` as one. Raises `UsageError` first if no command could load it."""

        def edit_all(text: str) -> str:
            for edit in edits:
                text = edit(text)
            parse_config(parse_yaml(text, CONFIG_NAME), {})
            return text

        self._make([Change(CONFIG_NAME, "", edit_all)] if edits else [])

    def _write_workflow(self, config: Config) -> None:
        """Write the workflow. One that exists is only checked."""
        root = self._tree.root
        if self._tree.exists(WORKFLOW):
            self.by_hand += workflow_warnings(self._tree, config)
            return
        try:
            origin = installed_origin()
        except UnknownOriginError as reason:
            origin = None
            self.by_hand.append(
                f"The workflow fails until it knows where Para bot is: {reason}. In {WORKFLOW}, {SET_USES}."
            )
        text = workflow_text(config, source_branches(root, config), origin, home_of(root))
        self._make([Change(WORKFLOW, "", lambda _: text)])
        if origin:
            address = f"{origin.address.server}/{origin.address.repository}"
            self._say(
                f"It runs commit {origin.commit[:12]} of {address}, which the runner must be able to read."
            )

    def _make(self, changes: Iterable[Change]) -> None:
        for change in changes:
            is_allowed = self._edits_site or not change.instruction
            step = f"{change.path}: {change.instruction or 'It is a link, so edit it yourself.'}"
            if change.edit and is_allowed and not self._tree.is_link(change.path):
                try:
                    for line in apply(self._tree, change):
                        self._say(line)
                    continue
                except PageError as error:
                    step = f"{change.path}: {error}. {change.instruction or 'Edit it yourself.'}"
            if step not in self.by_hand:
                self.by_hand.append(step)


def _site_changes(site: Recognised, pages: Files, code: str, folder: str) -> Iterator[Change]:
    """Yield what the site's config lacks for one language."""
    first = site.generator
    generator = generator_in(first.tree, first.folder, [type(first)])  # as an earlier language left it
    assert generator
    try:
        yield from generator.turn_on(SiteLanguage(generator, site.language, code, folder), pages)
    except PageError as error:
        yield Change(generator.path, f"{error}. {generator.advice.format(lang=folder)}")
