"""Tells a sentence from a value that a program reads, in an attribute whose name is not known for prose."""

import re

from para_bot.formats.markdown.dialect import TEMPLATE

# By the last word of the name, so that `titleClass`, `data-query` and `image_url` count too.
_FOR_PROGRAMS = frozenset(
    """
    class classes classname style css font family id ref href src srcset sizes url uri path file filename dir
    query sql selector xpath filter pattern regex format code script command cmd args expression formula
    rel role media allow sandbox accept transform points password token
    """.split()
)
# These often hold a key of several words, as in `<Tab value="Build from source">`.
_FOR_KEYS = frozenset("name value values key group type for tag tags category term author by".split())
_HANDLER = re.compile(r"on[A-Z]|on[a-z]++$|(?:v|x|ng|hx)-|data-clipboard")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++")
_MARKUP = re.compile(rf"`[^`]++`|{TEMPLATE}|\{{\w++\}}|https?://\S*\w|&#?\w++;")
_WRAPPING = re.compile(r"""</?\w[^<>]*+>|\]\([^()]*+\)|\*\*|\\(?=["'])""")
_CODE = re.compile(
    r"[{}|\\]|&&|[=!<>]=|=>|\w=|\w\([^s]|;\s*+$|^[\w-]++: ?\S++;"
    r"|^(?:SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|ALTER|WITH|MATCH|FROM|RUN|GET|POST|PUT) "
)
_WORD = re.compile(r"""(?<!\S)[(\["'“‘*_]*+([^\W\d_][\w'’]*+)[)\]"”*]*+[,.:;!?…]*+[)"”'’]*+(?!\S)""")
_STOP = re.compile(r"""[\w)\]"”'’%*_] ?[!?…]++[)"”'’]*+$|[\w)\]"”'’%*_]\.++[)"”'’]*+$""")
# Several words of a script without capitals, or without spaces. Programs' values are in Latin letters.
_OTHER_SCRIPT = re.compile(r"[\u0590-\u1cff\uac00-\ud7af] \w|[\u0e00-\u0eff\u3040-\u9fff]{4}")


def is_sentence(value: str, name: str = "") -> bool:
    """Return whether an attribute's value is for readers.

    It is if it has several words and a stop, as "Try again." has. Without a stop it needs a capital and then
    two words in lower case: "Save your work", but neither "Red Hat Linux" nor "npm run build". Outside
    ASCII, one such word is enough.
    """
    last_word = "".join(_NAME_WORD.findall(name)[-1:]).lower()
    text = _WRAPPING.sub("", _MARKUP.sub("0", value)).strip()
    is_code = last_word in _FOR_PROGRAMS or name.startswith("class") or _HANDLER.match(name)
    if is_code or _CODE.search(text):
        return False
    words = _WORD.findall(text)
    if _OTHER_SCRIPT.search(text) and (last_word not in _FOR_KEYS or text[-1] in "。！？؟।"):
        return True
    if not words or 2 * len(words) < len(text.split()):
        return False
    has_capital = not text[0].islower()
    if _STOP.search(text[-12:]):
        return len(words) > 2 or (has_capital and len(text) > 4)
    in_lower_case = sum(len(word) > 1 and word == word.lower() for word in words[1:])
    return has_capital and in_lower_case > text.isascii() and last_word not in _FOR_KEYS
