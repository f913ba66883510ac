"""Starts git, and reads and makes what a repository holds. No other package does.

`runner.Git` runs every command. It leaves a user's checkout its config and credentials. `private` has the
stricter rules for Para bot's own clones, which hold a token.
"""
