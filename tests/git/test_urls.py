import pytest

from para_bot.git.urls import server_of_api
from para_bot.site.address import web_url


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/docs.git/",
        "git@github.com:acme/docs.git",
        "ssh://git@github.com:22/acme/docs",
        "ssh://git@ssh.github.com:443/acme/docs.git",
    ],
)
def test_each_spelling_of_a_source_leads_readers_to_the_same_page(url):
    assert web_url(url) == "https://github.com/acme/docs"


@pytest.mark.parametrize(
    ("api", "server"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://tea.test/api/v3", "https://tea.test"),
        ("https://api.tea.test/forge/api/v1", "https://api.tea.test/forge"),
        ("https://api.tea.test/proxy", "https://api.tea.test/proxy"),
        ("", ""),
    ],
)
def test_a_forges_web_address_follows_from_that_of_its_api(api, server):
    assert server_of_api(api) == server
