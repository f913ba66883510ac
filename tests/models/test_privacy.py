"""Where text and keys go. Connecting makes no request, so the names here are never looked up."""

import logging
import traceback

import pytest

from para_bot.errors import ServiceError, UsageError
from para_bot.models import privacy
from tests.fakes.model_client import ask, client


@pytest.fixture(autouse=True)
def _nothing_said_yet():
    privacy._warn_once.cache_clear()


@pytest.mark.parametrize(
    "host",
    [
        "localhost",
        "127.0.0.1",
        "::1",
        "10.0.0.5",
        "192.168.1.9",
        "100.64.0.7",
        "fd00::1",
        "ollama",
        "gpu.lan",
    ],
)
def test_private_hosts(host):
    assert privacy.is_private(host)


@pytest.mark.parametrize("host", ["api.example.com", "localhost.example.com", "11.22.33.44", "2a00::1"])
def test_public_hosts(host):
    assert not privacy.is_private(host)


def test_a_public_host_is_warned_of_once(caplog):
    for name in ("one", "two"):
        client("https://api.example.com/v1", name=name, api="openai")
    assert caplog.messages == ["Your text is sent to api.example.com, which may be outside your network."]


@pytest.mark.parametrize(
    ("name", "warned"), [("gpt-oss:120b-cloud", True), ("glm:cloud", True), ("my-cloud", False)]
)
def test_cloud_tags(server, caplog, name, warned):
    client(server.url, name=name)
    assert ("passed on to ollama.com" in caplog.text) is warned


def test_a_remote_model_under_a_local_name_is_refused(server):
    server.remote_host = "https://remote.example.com:443"
    with pytest.raises(ServiceError, match=r"pass your text on to https://remote\.example\.com"):
        client(server.url).chat(ask())
    assert not server.chats


def test_a_remote_model_inside_the_network(server, caplog):
    server.remote_host = "http://gpu.lan:11434"
    model = client(server.url)
    model.chat(ask())
    model.chat(ask())
    assert caplog.text.count("passed on to http://gpu.lan") == 1


def test_a_proxy_is_not_used_for_this_machine(server, other, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url)
    monkeypatch.setenv("no_proxy", "")
    assert client(server.url).chat(ask()).complete
    assert other.paths == []


def test_a_key_that_the_server_repeats_is_shown_nowhere(server, caplog):
    server.key, env = "right", {"PARA_API_KEY": "sk-very-secret"}
    model = client(server.url, env=env)
    with caplog.at_level(logging.DEBUG), pytest.raises(ServiceError, match=r"provided: \*\*\*") as raised:
        model.chat(ask())
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text + repr(vars(model))
    assert "very-secret" not in shown


@pytest.mark.parametrize("key", ["very-secret\nsecond line", "Bearer very-secret", "very-secret’"])
def test_a_malformed_key_is_refused_without_showing_it(server, key):
    with pytest.raises(UsageError, match="PARA_API_KEY") as raised:
        client(server.url, env={"PARA_API_KEY": key})
    assert "very-secret" not in str(raised.value)


@pytest.mark.parametrize("url", ["http://localhost:port", "http://a..b", "http://localhost:99999"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(UsageError, match="`url` cannot be"):
        client(url)
