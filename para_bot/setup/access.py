"""What `para-bot doctor` can learn about the forge's token without changing anything."""

from collections.abc import Mapping

from para_bot.errors import ParaError
from para_bot.forge.connect import connect
from para_bot.forge.gitea import Gitea
from para_bot.forge.settings import read_settings
from para_bot.pulls.repository.clone import temporary_clone


def check_access(env: Mapping[str, str], *, signs: bool = False) -> list[tuple[bool, str]]:
    """Return whether each check passed, and its message or remedy. Checking stops at the first failure."""
    checks: list[tuple[bool, str]] = []
    try:
        settings = read_settings(env)
        forge = connect(settings)
        forge.latest_pull("para/check", forge.default_branch())
        checks.append((True, f"The token can read {settings.repository} and its pull requests."))
        with temporary_clone(forge.git_access) as clone:
            clone.check_push_access()
        checks.append((True, "The token can push. Only a run shows whether it may open pull requests."))
        if signs:
            forge.check_can_sign()
        if isinstance(forge, Gitea):
            checks.append(
                (True, "The token can look up who may give commands.")
                if forge.is_admin()
                else (False, forge.cannot_check_access)
            )
    except ParaError as error:
        checks.append((False, str(error)))
    return checks


def is_public(env: Mapping[str, str]) -> bool:
    return connect(read_settings(env)).is_public()
