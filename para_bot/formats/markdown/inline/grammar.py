"""The patterns of inline markup, and the order in which they are tried for a dialect."""

import re
from dataclasses import dataclass
from functools import lru_cache

from para_bot.formats.markdown.dialect import COMMENT, TEMPLATE, between, one_of
from para_bot.formats.markdown.syntax import Syntax

TARGET = re.compile(
    rf"\(\s*+(?:<(?P<angled>(?>\\.|[^<>\n\\])*+)>"
    rf"|(?P<bare>(?>{TEMPLATE}|\\\S|[^\s()]|\((?>[^\s()]|\((?>[^\s()]|\([^\s()]*+\))*+\))*+\))*+))"
    r"""(?:\s++(?:"(?P<t1>(?>\\.|[^"\\])*+)"|'(?P<t2>(?>\\.|[^'\\])*+)'|\((?P<t3>[^()]*+)\)))?\s*+\)"""
    # Not CommonMark, but what Python-Markdown and kramdown take for a link.
    r"|\((?P<spaced>[^\s()\"'][^()\n\"']{0,200}\.\w{2,4}(?:#[\w-]*)?)\)",
    re.S,
)
LABEL = re.compile(r"\[(?!\^)((?>\\.|[^\[\]\\]){0,999}+)\]")
FOOTNOTE = re.compile(r"\[\^[^\s\[\]]++\](?!\()")
ATTRIBUTES = re.compile(r"""\{(?::|[ ]*+[#.][\w-]|[ ]*+[\w-]++=)(?>"[^"]*+"|[^{}"]){0,500}+\}""")
CODE_SPAN = r"(?P<run>`++)(?>[^`]++|(?!(?P=run)(?!`))`++)++(?P=run)"
ICON = r"(?<![A-Za-z0-9:]):(?:[a-z][a-z0-9_+-]*+|[+-]1|100):"
_URL_CHAR = r"[^\s<>`\[\]()\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]"
_DECLARATION = "|".join((between(r"<\?", r"\?>"), between(r"<!\[CDATA\[", r"\]\]>"), r"<![A-Za-z][^<>]*+>"))

# Each rule is a role, a kind and a pattern. One with no role only steps over its text.
_FIRST = (
    ("ordered", "", between(*(rf"(?:<!--|\{{/\*)\s*+para:{x}\s*+(?:-->|\*/\}})" for x in ("off", "on")))),
    ("free", "code", CODE_SPAN),
    ("", "", r"`+"),
)
_LAST = (
    ("free", "newline", r"(?:(?<! ) {2,}+|\\)\n"),
    ("free", "char", r"\\[!-/:-@\[-`{-~]"),
    ("", "", r"(?<=\w)&(?:rsquo|apos|#39|#8217);"),
    ("free", "char", r"&(?:\w{2,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"),
    ("ordered", "html", rf"<!---?>|{COMMENT}|{_DECLARATION}"),
    ("free", "code", rf"<(?:{TEMPLATE})[^\s<>]*+>"),
    ("free", "code", r"<(?:[A-Za-z][\w+.-]{1,31}:[^\s<>]*+|[^\s<>@]++@[\w.-]++)>"),
    (
        "free",
        "url",
        rf"(?<![A-Za-z0-9])(?:https?://|ftp://|www\.)(?:{_URL_CHAR}|\((?>{_URL_CHAR})*+\))+(?<![.,;:!?*_~'\"])",
    ),
    ("free", "url", r"(?<![A-Za-z0-9._+-])[A-Za-z0-9][A-Za-z0-9._+-]*+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"),
    ("free", "", r"\$\$.{1,2000}?\$\$|\$(?![\s$])(?>\\.|[^$\\`]){1,300}+(?<!\s)\$(?!\d)|\$`[^`]++`\$"),
    (
        "free",
        "",
        r"\$(?=[^$`\n]{0,300}?(?:\\[A-Za-z]|[_^]\{))(?![\d.,]++ [a-z]{2})[^$`]{1,300}+\$(?!\w)",
    ),  # with spaces
    ("free", "icon", ICON),
    ("free", "", FOOTNOTE.pattern),
    ("free", "", r"!?\[\[[^\[\]`]++\]\](?![(\[])"),  # a wiki link
    ("bracket", "", r"!\[(?!\^)|\[|\]"),
    ("tag", "html", r"<(?=[A-Za-z/>])"),
)
_BRACES = (
    ("ordered", "attributes", ATTRIBUTES.pattern),
    ("free", "", r"\{[^\s{}`\[\]<>]{1,80}\}|\{[{%#]"),
)
# In MDX a bare brace or angle bracket is an error, so each must stay as the source has it.
_JSX = (("ordered", "attributes", r"\{#[^{}\s]+\}"), ("expression", "", r"\{"), ("free", "", r"\}|<(?!\s)"))
_QUOTED = (("quote", "", '["“”]'),)


@dataclass(frozen=True, slots=True)
class InlineRule:
    """One pattern of inline markup. `role` says what the scanner does with it, and `kind` names its tag."""

    role: str
    kind: str
    pattern: re.Pattern[str]


@lru_cache(maxsize=64)
def grammar(syntax: Syntax) -> tuple[re.Pattern[str], tuple[InlineRule, ...]]:
    """Return one pattern that finds the next markup, and the rule behind each of its alternatives."""
    dialect = syntax.spec
    table = (
        *_FIRST,
        *((rule.role, "template", rule.pattern) for rule in dialect.inline),
        *_LAST,
        *(_JSX if dialect.jsx else _BRACES),
        *(_QUOTED if syntax.keep_quoted else ()),
        ("run", "", "|".join(f"{re.escape(char)}+" for char in "*_" + dialect.doubles)),
    )
    # Trying every rule at every letter is slow, and only addresses start with one.
    starts = r"(?=[^\w\s]|_|(?<! )  ++\n|https?:|ftp:|www\.|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]++@)"
    search = re.compile(starts + one_of(pattern for _, _, pattern in table), re.S)
    return search, tuple(InlineRule(role, kind, re.compile(pattern, re.S)) for role, kind, pattern in table)
