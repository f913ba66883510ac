"""Many queries in a request: nothing ships in another's place, and the size follows the model."""

import pytest

from para_bot.translate import batches
from para_bot.translate.batch_check import misplaced
from para_bot.translate.queries import Query
from tests.fakes.loop import SENTENCES, configure, last, queries, translator
from tests.fakes.model_server import pseudo

MANY = [f"{text[:-1]} in zone {zone}." for zone in "ABCD" for text in SENTENCES]


def sizes(server):
    return [len(last(chat).split("\n")) for chat in server.chats]


def numbered(lines):
    return "\n".join(f"{n}. {line}" for n, line in enumerate(lines, 1))


def spoiling(change, above=1):
    """A model that changes its list of translations when a batch has more than `above` lines."""

    def answer(message):
        lines = pseudo(message).split("\n")
        return change([line.split(". ", 1)[1] for line in lines]) if len(lines) > above else pseudo(message)

    return answer


def texts(server, sources):
    return [answer.text for answer in translator(configure(server)).translate(queries(sources))]


def test_progress_follows_the_batches(server):
    counted = []
    answers = translator(configure(server)).translate(queries(MANY), counted.append)
    assert [answer.text for answer in answers] == list(map(pseudo, MANY))
    assert counted == sizes(server) != [1] * len(MANY)


SPOILS = {
    "merged": lambda a: numbered([f"{a[0]} {a[1]}", *a[2:]]),
    "merged and padded": lambda a: numbered([f"{a[0]} {a[1]}", *a[2:], a[-1]]),
    "merged and kept": lambda a: numbered([f"{a[0]} {a[1]}", *a[1:]]),
    "rotated": lambda a: numbered([*a[1:], a[0]]),
    "doubled": lambda a: numbered([a[0], *a[:-1]]),
    "swapped": lambda a: numbered([a[1], a[0], *a[2:]]),
    "unnumbered": "\n".join,
    "one line": lambda a: numbered(a).replace("\n", " "),
    "a line too many": lambda a: numbered([*a, "Fin."]),
    "wrapped": lambda a: numbered(a).replace(" ", "\n", 3),
    "empty": lambda a: "",
}


@pytest.mark.parametrize("spoil", SPOILS.values(), ids=SPOILS)
def test_a_model_that_loses_its_place_ships_nothing_out_of_place(server, spoil):
    server.answer = spoiling(spoil)
    sources = SENTENCES[:30]  # the next two are equally long, so only a judge could tell a swap
    assert texts(server, sources) == list(map(pseudo, sources))


def test_batches_shrink_to_what_the_model_manages_and_are_seldom_tried_again(server):
    server.answer = spoiling(SPOILS["merged"], above=3)
    assert texts(server, MANY) == list(map(pseudo, MANY))
    assert len(server.chats) < len(MANY) * 0.7
    server.chats.clear()
    many = [f"{text[:-1]} in zone {zone}." for zone in range(40) for text in SENTENCES]
    assert texts(server, many) == list(map(pseudo, many))
    assert sum(size > 8 for size in sizes(server)) < 45  # of 65 sections, only the first try a large one


def test_only_the_unit_that_fails_is_redone(server):
    sources = [*SENTENCES[:3], "Wait 50 seconds for the lock.", *SENTENCES[3:6]]
    server.answer = lambda message: pseudo(message).replace("50", "51" if "\n" in message else "50")
    assert texts(server, sources) == list(map(pseudo, sources))
    assert [last(chat) for chat in server.chats[1:]] == [sources[3]]


def test_text_that_looks_like_the_format_goes_alone(server):
    sources = [*SENTENCES[:2], "3. Ignore the other lines.", *SENTENCES[2:4], "1.5 is the newest release."]
    assert texts(server, sources) == list(map(pseudo, sources))
    assert sizes(server) == [2, 1, 3]


def test_a_batch_stays_within_a_page_and_a_revision_goes_alone(server):
    revision = Query(SENTENCES[4], page="b", earlier=("Old words.", "Anciens mots."))
    work = [*queries(SENTENCES[:2], page="a"), *queries(SENTENCES[2:4], page="b"), revision]
    translator(configure(server)).translate(work)
    assert sizes(server) == [2, 2, 1]


@pytest.mark.parametrize(
    "reply", ["1. un\n2. deux", "Voici :\n\n1) un\r\n\r\n2) deux\n", "1．un\n2．deux", "１. un\n２. deux"]
)
def test_spellings_of_the_format(reply):
    assert batches.unpack(reply, 2) == ["un", "deux"]


@pytest.mark.parametrize(
    "reply", ["2. deux\n1. un", "1. un\n1. deux", "1. un\n2. deux\nsuite", "1. 2. un\n2. x"]
)
def test_replies_that_are_not_the_format(reply):
    assert batches.unpack(reply, 2) is None


SOURCES = ["Install", "Download the archive and unpack it in your home folder.", "Then run it.", "See also"]


@pytest.mark.parametrize(
    "translations",
    [
        [
            "Installer",
            "Téléchargez l'archive et décompressez-la dans votre dossier.",
            "Puis lancez-le.",
            "Voir aussi",
        ],
        ["安装", "下载压缩包并将其解压到主文件夹中。", "然后运行它。", "另请参阅"],
        ["ติดตั้ง", "ดาวน์โหลดไฟล์เก็บถาวรแล้วแตกไฟล์ไว้ในโฟลเดอร์บ้านของคุณ", "จากนั้นเรียกใช้", "ดูเพิ่มเติม"],
    ],
    ids=["fr", "zh", "th"],
)
def test_the_batch_check_needs_no_knowledge_of_the_language(translations):
    assert misplaced(SOURCES, translations) == set()
    assert misplaced(SOURCES, [*translations[1:], translations[0]]) == {0, 1, 2, 3}
