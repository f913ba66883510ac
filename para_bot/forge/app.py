"""Makes a GitHub App's tokens, and a new one before the last has expired."""

from collections.abc import Callable
from time import time

from github import Auth
from jwt import PyJWTError

from para_bot.errors import UsageError
from para_bot.forge.settings import App

RENEW_AFTER = 40 * 60  # seconds, of the hour that a token lasts; the rest is for a long push


def app_login(app: App) -> Auth.AppAuth:
    """Return the App's own login, which can only ask for tokens. Raises if the key cannot sign."""
    login = Auth.AppAuth(app.id, app.key)
    try:
        login.create_jwt()
    except (PyJWTError, ValueError, TypeError, AttributeError):
        raise UsageError(
            "`app-key` (PARA_APP_KEY) must be the whole text of the App's private key, its .pem file."
        ) from None
    return login


class InstallationToken(Auth.Auth):
    """The App's token for one repository. `mint` asks the forge for a new one.

    PyGithub's own class is not used: its token opens every repository of the installation, and is
    renewed only in its last 20 seconds.
    """

    def __init__(self, mint: Callable[[], str], *, masks: bool) -> None:
        self._mint, self._masks = mint, masks
        self._token, self._renew_at = "", 0.0

    @property
    def token_type(self) -> str:
        return "token"

    @property
    def token(self) -> str:
        if time() >= self._renew_at:
            self._token, self._renew_at = self._mint(), time() + RENEW_AFTER
            if self._masks:  # the runner takes this line out of the log, and hides the token from then on
                print(f"::add-mask::{self._token}", flush=True)
        return self._token
