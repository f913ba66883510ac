"""Names that a program reads, where a writer left out the backticks: options, variables, paths, files."""

import re

_LETTER = "0-9A-Za-zÀ-ɏͰ-ӿ"  # of the scripts that put spaces between words
# After a space or an opening mark, and so no ending such as that of `code`-based or "this"/"that".
_ALONE = rf"""(?<![^\s(\["“'‘|*_\u3000-\uffef])(?<![{_LETTER}]["'*_])(?<![{_LETTER}]\*\*)"""
_JOINT = r"(?>\\?_)++"  # some editors escape an underscore
_PART = rf"[A-Za-z0-9]++(?>(?:[.-]|{_JOINT})[A-Za-z0-9]++){{0,20}}+"  # of a path
_FOLDERS = rf"(?>[._]?{_PART}/){{0,20}}+"
_STEP = rf"(?:[._:]?{_PART}|\{{\w++\}})"  # of an address, which may have parameters
_WORD = rf"[A-Za-z][A-Za-z0-9]*+(?>{_JOINT}[A-Za-z0-9]++)*+"
_MEMBERS = rf"(?>(?:\.|::){_WORD}){{0,20}}+"
_VALUE = r"=[A-Za-z0-9/][A-Za-z0-9_./:-]*(?<![._:])"
_FILE_ENDINGS = """
    astro bat cfg cjs conf cpp css csv env exe gif go gz html ini ipynb java jpeg jpg js json jsonc jsx lock
    log md mdx mjs mts pdf php png py qmd rb rs rst scss sh sql svg tar toml ts tsx txt vue xml yaml yml zip
""".split()
_AFTER_ENDING = "|".join(rf"(?<=\.{ending})" for ending in _FILE_ENDINGS)

_STARTING_WITH_A_MARK = (
    rf"(?:{_ALONE}|(?<=/))--(?:\[no-\])?"
    rf"[A-Za-z][A-Za-z0-9]*+(?>[-_.][A-Za-z0-9]++)*+(?:{_VALUE})?",  # --force
    rf"(?<![^\s(])-(?:[a-z][A-Za-z0-9]*+(?>-[a-z]++)*+|[A-Z](?![a-z]))(?:{_VALUE})?",  # -rf
    rf"\$\{{[\w.:-]++\}}|\${_WORD}(?>/{_PART})*+|%[A-Z][A-Z0-9_]++%|%\(\w++\)[sd]",  # $HOME
    rf"{_ALONE}(?:~|\.\.?)?/(?>\.\./)*+(?=[._]?[A-Za-z])(?>{_STEP}/){{0,20}}+{_STEP}?",  # /etc/hosts
    rf"{_ALONE}[.@#](?=[a-z]){_FOLDERS}(?:{_PART})?",  # .gitignore, @scope/package, #channel
    r"\\[a-z]{2,}+(?>\{[^{}\n]*+\})*+",  # \newpage
)
_STARTING_WITH_A_LETTER = (
    rf"[A-Z]:(?>\\{{1,2}}{_PART})++",  # C:\Users
    # A file. `Node.js` is a product, and a model does better if it can read that.
    rf"(?![A-Z][a-z]++\.js\b){_FOLDERS}{_PART}(?:{_AFTER_ENDING})",
    rf"(?:src|lib|bin|etc|usr|dist|docs|assets)/{_FOLDERS}{_PART}",
    rf"[a-z]{_FOLDERS}(?<=/)(?![^\s,.;)])",  # pages/
    rf"{_WORD}{_MEMBERS}(?:\(\)|{_VALUE})",  # os.getcwd(), debug=true
    rf"(?=[A-Za-z0-9]++\\?_++[A-Za-z0-9]|[a-z]{{2,}}+(?:[A-Z][a-z]|(?:\.|::)[a-z]{{2}})){_WORD}{_MEMBERS}",
)

# The look-aheads only save time: most words can start no name.
NAME = re.compile(
    rf"(?<![{_LETTER}])(?:(?=[-$%~./@#\\])(?:{'|'.join(_STARTING_WITH_A_MARK)})"
    rf"|(?=[A-Za-z0-9-]{{1,80}}+(?:[_.(=:\\]\S|/)|[a-z]{{2,}}+[A-Z])(?<![./-])"
    rf"(?:{'|'.join(_STARTING_WITH_A_LETTER)}))(?![{_LETTER}])"
)
_SIGN = re.compile(r"[-$%~/@#\\_=.(:A-Z](?:(?<![.(:A-Z])|(?<=[.(:])\S|(?<=[a-z][A-Z]))")  # each name has one


def name_patterns(text: str) -> tuple[re.Pattern[str], ...]:
    """Return `NAME`, unless a quicker look shows that the text holds no name."""
    return (NAME,) if _SIGN.search(text) else ()
