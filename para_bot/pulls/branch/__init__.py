"""A language's branch in git.

`fork_point`, `compare` and `merge` bring it together with the base. `build` makes its next commit.
"""
