"""Chooses the client for the forge that the settings name."""

from para_bot.forge.base import Forge
from para_bot.forge.gitea import Gitea
from para_bot.forge.github import GitHub
from para_bot.forge.settings import ForgeSettings
from para_bot.git.runner import require_git


def connect(settings: ForgeSettings) -> Forge:
    """Return the forge's client, without making a request. Raises if git is not installed."""
    require_git("Pull requests need")
    return Gitea(settings) if settings.is_gitea else GitHub(settings)
