"""Where the default judge's files come from, and what a run does without them."""

import pytest

from para_bot.entailment.files import REPOSITORY, REVISION
from tests.fakes.judge import DOUBTFUL, screened, seeing
from tests.fakes.model_http import LoopbackServer, Response
from tests.fakes.model_server import pseudo


class Hub(LoopbackServer):
    reply = Response(b"", 404)

    def route(self, method, path, body, client):
        return self.reply


@pytest.fixture
def site(docs):
    docs.write("docs/en/a.md", "Do not delete the folder.\n")
    docs.configure(validator={})
    docs.model.screen = seeing()
    return docs


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Response(b"", 403), "the hub answered 403"), (Response(b"<html>Log in</html>"), "wrong checksum")],
)
def test_without_the_download_the_run_says_so_and_the_translating_model_judges(site, hub, reply, cause):
    hub.reply = reply
    site.configure(languages=["fr", "de"])
    run = site.translate()
    assert (run.err.count(cause), "PARA_JUDGE_FOLDER" in run.err) == (1, True)
    assert hub.paths == [f"/{REPOSITORY}/resolve/{REVISION}/tokenizer.json"]
    assert (run.json["languages"][0]["judge"], run.totals["score"]) == (site.model.model, 100)
    assert cause in site.run("doctor").out


def test_a_model_that_only_stands_in_is_asked_for_no_reasons(site):
    site.model.screen = seeing({pseudo("folder"): DOUBTFUL})
    assert site.translate(code=1).pages[0]["flagged"]
    assert screened(site.model.chats)
    assert not any("format" in chat for chat in site.model.chats)


def test_a_folder_with_other_files_is_refused_before_any_work(site, monkeypatch, tmp_path):
    (tmp_path / "tokenizer.json").write_text("{}")
    monkeypatch.setenv("PARA_JUDGE_FOLDER", str(tmp_path))
    run = site.run("translate")
    assert (run.code, site.model.chats) == (2, [])
    assert "tokenizer.json is missing, or is another file" in run.err


def test_nothing_is_fetched_while_there_is_nothing_to_judge(site, hub):
    for command in (["plan"], ["status"], ["check", "--judge"]):
        site.run(*command)
    site.translate()
    hub.paths.clear()
    site.translate("--resync")
    assert hub.paths == []


@pytest.mark.parametrize(
    "keys", [{"validator": {"judge": {}}}, {"prompts": "prompts"}, {"languages": ["mt"]}]
)
def test_a_chat_model_judges_if_it_is_wanted_or_the_language_needs_one(site, hub, keys):
    site.write("prompts/screen.txt", "Reply Yes if the $target says what the $source says, or else No.")
    site.configure(**keys)
    assert site.translate().json["languages"][0]["judge"] == site.model.model
    assert hub.paths == []
