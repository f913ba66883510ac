"""Tells text that is only words and punctuation, as most headings and cells are. It needs no scan."""

import re

from para_bot.formats.markdown.inline.marks import Context

_WORD_END = r"[,.:;!?]?(?: (?!\s)|\n(?![\s\d])|\Z)|(?<=\w)['’-](?=\w)|[，。、：；！？（）]"
_PLAIN = re.compile(rf"(?>[A-Z]*+[^\W_A-Z]*+(?:{_WORD_END}))*+")


def is_plain(text: str, context: Context) -> bool:
    """Return whether no markup and no name can start in `text`, in any dialect."""
    return not context.syntax.protect and bool(_PLAIN.fullmatch(text))
