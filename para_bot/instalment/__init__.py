"""Cutting a language's work to what one pull request has room for."""
