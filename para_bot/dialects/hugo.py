"""Hugo: Goldmark with shortcodes."""

from para_bot.dialects import base
from para_bot.dialects.base import Dialect, Inline, Marker

_CODE = r"highlight|mermaid|comment|code|code-toggle|math|katex|goat|plantuml|tab(?=\s[^}]*\blang=)"
_CODE_BODY = rf"\{{\{{[<%]\s*(?P<code>{_CODE})(?![\w-])(?s:.*?)\{{\{{[<%]\s*/\s*(?P=code)\s*[>%]\}}\}}"

DIALECT = Dialect(
    "hugo",
    configs=tuple(
        f"{folder}{name}.{ext}"
        for folder in ("", "config/_default/")
        for name in ("hugo", "config")
        for ext in ("toml", "yaml", "yml", "json")
    ),
    config_holds=r"(?i)baseURL|languageCode|contentDir|defaultContentLanguage",
    sources=("content",),
    target="{source}/{{dir}}/{{stem}}.{{lang}}{{ext}}",
    advice="Add {lang} under `languages` in Hugo's config, with a `contentDir` if it has its own folder.",
    markers=(Marker(_CODE_BODY), base.DEFINITION, base.LATEX_BLOCK),
    inline=(
        Inline(_CODE_BODY, "ordered"),
        Inline(r"\{\{[<%]\s*(?:_?param|ref|relref)\s.{0,2000}?[>%]\}\}"),
        Inline(r"""\{\{[<%]\s*(?:tab|details|expand)\s+"(?P<title>[^"\n]+)".{0,2000}?[>%]\}\}""", "ordered"),
        Inline(r"\{\{[<%]\s*(?P<name>/?\s*[\w/.-]+).{0,5000}?[>%]\}\}", "tag"),
        base.MOUSTACHE,
        base.LATEX,
    ),
    slug=base.typographic_slug,
    heading_id="{text} {{#{id}}}",
)
