"""The keys of `.para.yml`. The JSON Schema for editors is generated from these classes."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from para_bot.generators import DialectName

Tone = Literal["formal", "informal", "neutral"]
HandEdits = Literal["revise", "suggest"]
Text = Annotated[str, Meta(min_length=1)]

FRONT_MATTER_KEYS = (
    "title", "description", "linkTitle", "sidebar_label", "subtitle", "summary", "tagline",
    "hero.text", "hero.actions.text", "hero.image.alt", "features.details", "features.linkText",
    "hero.tagline", "features.title", "hero.title", "sidebarTitle", "sidebar.label", "sidebar.badge.text",
    "banner.content", "prev.label", "next.label", "abstract",
)  # fmt: skip
COMMIT_KEYS = ("default_lang_commit", "source_commit", "sourceCommit", "l10n.sourceCommit")


def _doc(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


class _Keys(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ModelConfig(_Keys, frozen=True):
    """A model and its server. Keys that a role or a language leaves out come from `model`."""

    name: Annotated[Text, _doc("The model, as the server lists it.")] = "gemma4:e4b"
    url: Annotated[tuple[Text, ...], _doc("The server. Several share the work.", min_length=1)] = (
        "http://localhost:11434",
    )
    api: Annotated[Literal["ollama", "openai"], _doc("The server's protocol.")] = "ollama"
    api_key_env: Annotated[str, _doc("The environment variable that holds a bearer key.")] = "PARA_API_KEY"
    prompt_style: Annotated[
        Literal["auto", "chat", "single"], _doc("`single` is one message, for translation-only models.")
    ] = "auto"
    context: Annotated[int, _doc("Context size in tokens; 0 sizes it from the work.", ge=0)] = 0
    concurrency: Annotated[int, _doc("The most requests at a time, per server; 0 finds it.", ge=0, le=64)] = 0
    timeout: Annotated[float, _doc("Seconds that one request may take.", gt=0)] = 600
    options: Annotated[dict[str, Any], _doc("Passed to the server, such as `num_thread`.")] = {}


class Sample(_Keys, frozen=True):
    """A sentence translated the way you want."""

    source: Text
    target: Text


class Style(_Keys, frozen=True):
    """How translations should read."""

    tone: Annotated[Tone | None, _doc("How the reader is addressed.")] = None
    instructions: Annotated[str, _doc("Free text for the translator.", max_length=2000)] = ""
    samples: Annotated[tuple[Sample, ...], _doc("Sentences to imitate.", max_length=10)] = ()


class NoticeWording(_Keys, frozen=True):
    """Your own words for a language's notices, in Markdown. An empty one is left out."""

    machine: Annotated[str | None, _doc("Most of the page is the model's, and not reviewed.")] = None
    partly: Annotated[str | None, _doc("Some of it is.")] = None
    behind: Annotated[str | None, _doc("Some text translates an older source.")] = None
    untranslated: Annotated[str | None, _doc("Some text is not translated yet.")] = None
    link: Annotated[str | None, _doc("The text of the link to the source.")] = None


class Language(_Keys, frozen=True):
    """What differs for one language."""

    folder: Annotated[str, _doc("What `{lang}` stands for, if not the language's code.")] = ""
    style: Annotated[Style, _doc("Laid over the common `style`.")] = Style()
    model: Annotated[ModelConfig | None, _doc("Another model for this language.")] = None
    toc: Annotated[bool, _doc("Keep in-page tables of contents; false leaves them out.")] = True
    reviewers: Annotated[tuple[Text, ...], _doc("Who reviews this language: `user` or `org/team`.")] = ()
    hand_edits: Annotated[HandEdits | None, _doc("Replaces the common `hand_edits`.")] = None
    pages: Annotated[Literal["all", "existing"], _doc("`existing` adds no page to the language.")] = "all"
    notice: NoticeWording = NoticeWording()


class Files(_Keys, frozen=True):
    """Pages to translate, and where their translations go."""

    source: Annotated[Text, _doc("A folder, one page, or one file of strings.")]
    target: Annotated[Text, _doc("A pattern of {lang} with {path}, {dir}, {stem} and {ext}.")]
    dialect: Annotated[DialectName | None, _doc("Detected from the site's config file if absent.")] = None
    exclude: Annotated[tuple[Text, ...], _doc("Gitignore patterns, from the source folder.")] = ()
    notebooks: Annotated[bool, _doc("Translate the folder's Jupyter notebooks too.")] = False
    keys: Annotated[tuple[Text, ...], _doc("The keys to translate in a file of strings; all if absent.")] = ()
    overlay: Annotated[bool, _doc("The build puts translations in their sources' place: keep paths.")] = False
    repository: Annotated[str, _doc("The repository of the source, if another: `owner/name` or a URL.")] = ""
    ref: Annotated[str, _doc("Its branch, tag or commit; its default branch if absent.")] = ""


class AlsoTranslate(_Keys, frozen=True):
    """What holds prose on your site, beside the defaults."""

    front_matter: Annotated[tuple[Text, ...], _doc("Front-matter keys; a nested one has dots.")] = ()
    attributes: Annotated[tuple[Text, ...], _doc("Attributes of tags, components and shortcodes.")] = ()


class Validator(_Keys, frozen=True):
    """The judge and the corrector. The rules always run."""

    enabled: Annotated[bool, _doc("Check the meaning of translations.")] = True
    threshold: Annotated[int, _doc("A unit under this score goes to the corrector.", ge=0, le=100)] = 85
    rounds: Annotated[int, _doc("Corrections of one unit, at most.", ge=0, le=10)] = 3
    judge: Annotated[ModelConfig | None, _doc("A chat model to judge; `{}` is the translating one.")] = None
    corrector: Annotated[ModelConfig | None, _doc("Another model for corrections.")] = None


class Limits(_Keys, frozen=True):
    """When a run stops and keeps what is done. 0 is no limit."""

    minutes: Annotated[float, _doc("Wall time of one run; 0 is no limit outside Actions.", ge=0)] = 0
    tokens: Annotated[int, _doc("Prompt and output tokens of one run; 0 is no limit.", ge=0)] = 0


class PullRequest(_Keys, frozen=True):
    """The pull request of each language."""

    base: Annotated[str, _doc("The source-language branch; the default branch if absent.")] = ""
    labels: Annotated[tuple[Text, ...], _doc("Labels; `{lang}` is the language's code.")] = ()
    reviewers: Annotated[tuple[Text, ...], _doc("Who reviews every language.")] = ()
    draft: Annotated[bool, _doc("Open pull requests as drafts.")] = False
    publish_every: Annotated[float, _doc("Minutes between updates during a long run.", gt=0)] = 20
    max_pages: Annotated[int, _doc("Pages in one pull request, at most; 0 is no limit.", ge=0)] = 100
    auto_merge: Annotated[bool, _doc("Merge a pull request in which nothing needs a reader.")] = False
    combine: Annotated[bool, _doc("One pull request for all languages, on the branch `para/all`.")] = False
    sign: Annotated[bool, _doc("Make commits that GitHub shows as verified.")] = False


class Config(_Keys, frozen=True):
    """Para bot's configuration."""

    languages: Annotated[dict[str, Language], _doc("Target languages: a list or a map.", min_length=1)]
    files: Annotated[tuple[Files, ...], _doc("Sources, and where their translations go.", min_length=1)]
    source_language: Annotated[Text, _doc("The language that people write in.")] = "en"
    navigation: Annotated[tuple[Text, ...], _doc("Folders of the sites whose menus are translated.")] = ()
    model: ModelConfig = ModelConfig()
    mode: Annotated[Literal["loop", "agent"], _doc("`agent` lets the model call tools.")] = "loop"
    validator: Validator = Validator()
    checks: Annotated[dict[str, bool], _doc("A switch per rule; all are on by default.")] = {}
    anchors: Annotated[bool, _doc("Keep the source's heading anchors.")] = True
    notice: Annotated[bool, _doc("Tell readers what is unreviewed, behind or untranslated.")] = False
    glossary: Annotated[str, _doc("A JSON, YAML or CSV file of terms.")] = ""
    style: Style = Style()
    keep_quoted: Annotated[bool, _doc("Leave quoted interface strings untranslated.")] = False
    typography: Annotated[bool, _doc("Put each language's spacing and marks right in new text.")] = True
    front_matter: Annotated[tuple[Text, ...], _doc("Front-matter keys to translate.")] = FRONT_MATTER_KEYS
    also_translate: AlsoTranslate = AlsoTranslate()
    protect: Annotated[tuple[Text, ...], _doc("Regular expressions for text that must stay as it is.")] = ()
    prompts: Annotated[str, _doc("A folder of prompts that replace the built-in ones.")] = ""
    hand_edits: Annotated[HandEdits, _doc("`suggest` never changes a person's text.")] = "revise"
    commit_keys: Annotated[
        tuple[Text, ...], _doc("Front-matter keys in which a translation names its source's commit.")
    ] = COMMIT_KEYS
    limits: Limits = Limits()
    pull_request: PullRequest = PullRequest()
    dashboard: Annotated[bool, _doc("Keep one issue up to date with how each language stands.")] = False

    def folder(self, lang: str) -> str:
        return self.languages[lang].folder or lang

    def translator(self, lang: str) -> ModelConfig:
        return self.languages[lang].model or self.model

    def judge(self, lang: str) -> ModelConfig:
        return self.validator.judge or self.translator(lang)

    def corrector(self, lang: str) -> ModelConfig:
        return self.validator.corrector or self.translator(lang)

    def only_suggests(self, lang: str) -> bool:
        return (self.languages[lang].hand_edits or self.hand_edits) == "suggest"

    def style_for(self, lang: str) -> Style:
        """The common style, with the language's own on top."""
        own = self.languages[lang].style
        return structs.replace(
            own,
            tone=own.tone or self.style.tone,
            instructions=f"{self.style.instructions}\n{own.instructions}".strip(),
            samples=own.samples or self.style.samples,
        )
