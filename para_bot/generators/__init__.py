"""All that is known of each site generator, in the module or folder of its name.

No code of a repository is run. This module imports nothing, since the config takes the names from it.
"""

from typing import Literal

# The only list of them. Where one folder has the config files of two, the earlier one is taken.
DialectName = Literal[
    "mkdocs", "docusaurus", "vitepress", "mdbook", "hugo", "myst", "jekyll", "starlight", "mintlify",
    "nextra", "fumadocs", "quarto", "docsify", "gitbook", "github",
]  # fmt: skip
