"""Keeps one branch and one open pull request up to date for each language. Start reading at `run.run`.

The *base* is the branch that holds the source pages, and that pull requests are merged into. The forge
and the CI job are reached only through `forge.base`.
"""
