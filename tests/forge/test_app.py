"""Runs as a GitHub App, whose tokens last an hour."""

import re
import time

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes.model_server import pseudo
from tests.pulls.project import GUIDE, INDEX

pytestmark = pytest.mark.real


def new_key():
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return key.public_key(), pem.decode()


@pytest.fixture
def as_app(project, github):
    github.app_key, pem = new_key()
    project.env |= {"PARA_APP_ID": "12", "PARA_APP_KEY": pem}
    return project


def test_tokens_are_renewed_and_masked(as_app, github, monkeypatch):
    hours = []

    def after_an_hour(text):
        hours.append(text)
        github.tokens = {name: token for name, token in github.tokens.items() if "minted" not in name}
        return pseudo(text)

    monkeypatch.setattr("para_bot.forge.app.time", lambda: time.time() + 3600 * len(hours))
    as_app.model.answer = after_an_hour
    log = as_app.run().log
    assert (as_app.diff(), as_app.pull()["user"]["login"]) == ([GUIDE, INDEX], "translator[bot]")
    assert len(re.findall(r"(?m)^::add-mask::ghs_minted", log)) == log.count("ghs_minted") == 2


@pytest.mark.parametrize("newline", ["\r\n", "\\n"])
def test_outside_actions_no_token_is_printed(as_app, newline):
    as_app.env |= {"GITHUB_ACTIONS": "", "PARA_APP_KEY": as_app.env["PARA_APP_KEY"].replace("\n", newline)}
    assert "ghs_minted" not in as_app.run().log
    assert as_app.diff() == [GUIDE, INDEX]


@pytest.mark.parametrize(
    ("key", "code", "message"),
    [("", 2, "needs both"), ("s3cret", 2, ".pem file"), (None, 3, "the App is installed")],
    ids=["none", "no key", "another App's"],
)
def test_a_wrong_key_is_named_and_not_shown(as_app, key, code, message):
    as_app.env["PARA_APP_KEY"] = new_key()[1] if key is None else key
    log = as_app.run(code=code).log
    assert message in log
    assert not re.search("s3cret|PRIVATE KEY", log)
