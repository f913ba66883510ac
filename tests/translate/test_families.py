"""Each family's form of message, against a fake server. No real model of these families has run."""

import pytest

from para_bot.translate.prompts import load_prompts
from para_bot.translate.queries import Query
from tests.fakes.loop import SENTENCES, configure, last, queries, translator
from tests.fakes.model_server import pseudo

HY = "hf.co/tencent/Hy-MT2-7B-GGUF:Q4_K_M"
TERMS = {"server": {"fr": pseudo("server")}}


def text_of(message):
    return pseudo(message.split("\n")[-1].removesuffix(" <fr>"))


def translate(server, model, asked, answer=text_of, terms=TERMS, **keys):
    server.model, server.answer = model, answer
    return [each.text for each in translator(configure(server, **keys), terms=terms).translate(asked)]


def test_hy_mt_gets_background_terms_and_style_before_the_text(server):
    asked = queries([SENTENCES[2], SENTENCES[0]], title="Setup")
    assert translate(server, HY, asked, style={"tone": "formal"}) == [pseudo(each.text) for each in asked]
    background, order, text = last(server.chats[1]).split("\n\n")
    assert (
        background == f"[Background Information]\nSection: Setup\nTranslated so far: {pseudo(SENTENCES[2])}"
    )
    assert order.split("\n")[1] == f"server translates to {pseudo('server')}"
    assert order.endswith("[Address the reader formally.]")
    assert (text, len(server.chats)) == (f"[Source Text]\n{SENTENCES[0]}", 2)


@pytest.mark.parametrize(
    ("model", "lines"), [(HY, 3), ("hunyuan-mt:7b", 3), ("translategemma:4b", 5), ("seed-x:7b", 2)]
)
def test_a_bare_text_gets_the_plain_form(server, model, lines):
    assert translate(server, model, queries(SENTENCES[2:3])) == [pseudo(SENTENCES[2])]
    assert len(last(server.chats[0]).split("\n")) == lines


def test_translategemma_sees_a_term_only_in_the_text_and_after_it_missed_it(server):
    (text,) = translate(
        server, "translategemma:4b", [Query(SENTENCES[0], title="Setup")], terms={"server": {"fr": "mrk"}}
    )
    first, second = map(last, server.chats)
    assert ("mrk" in first, "Setup" in first) == (False, False)
    assert second.endswith(":\n\n\nThe mrk reads the file.")
    assert text == pseudo("The mrk reads the file.")


@pytest.mark.parametrize(
    "seep",
    [
        lambda message: pseudo(message),
        lambda message: f"{pseudo('Section')} : {pseudo('Setup')} {text_of(message)}",
        lambda message: f"{pseudo('Setup')}. {text_of(message)}",
        lambda message: f"{pseudo('Setup')}\n{text_of(message)}",
        lambda message: f"[{pseudo('Source Text')}] {text_of(message)}",
        lambda message: f"{pseudo('It is done')}, {text_of(message)}",
        lambda message: pseudo("It is done."),
    ],
)
def test_background_that_seeps_into_a_reply_never_ships(server, seep):
    def answer(message):
        return seep(message) if "Background" in message else text_of(message)

    asked = [Query(SENTENCES[1], title="Setup", before=pseudo("It is done."))]
    assert translate(server, HY, asked, answer) == [pseudo(SENTENCES[1])]
    assert len(server.chats) == 2


def test_an_echoed_term_line_never_ships(server):
    server.model = HY
    server.answer = lambda message: f"{text_of(message)} {message.splitlines()[1]}"
    (answer,) = translator(configure(server), terms=TERMS).translate(queries(SENTENCES[15:16]))
    assert answer.status == "pending"


@pytest.mark.parametrize(("model", "requests"), [(HY, 1), ("translategemma:4b", 2)])
def test_a_long_text_is_split_by_the_familys_context(server, model, requests):
    translate(server, model, [Query(" ".join(SENTENCES[:22]))])
    assert len(server.chats) == requests


@pytest.mark.parametrize(("model", "ending"), [(HY, ""), ("translategemma:4b", ""), ("seed-x:7b", " <fr>")])
def test_a_repositorys_own_single_prompt_wins(server, tmp_path, monkeypatch, model, ending):
    (tmp_path / "single.txt").write_text("Into $target.\n$notes\n$text")
    monkeypatch.setattr("tests.fakes.loop.load_prompts", lambda _: load_prompts(tmp_path))
    translate(server, model, [Query(SENTENCES[0], title="Setup")])
    terms = f"Use these terms:\nserver = {pseudo('server')}"
    assert last(server.chats[0]) == f"Into French.\n{terms}\n{SENTENCES[0]}{ending}"
