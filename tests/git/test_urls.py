import pytest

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
