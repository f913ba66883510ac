"""`para-bot adopt` records translations, and leaves the next run the same work as it would have had."""

import shutil

import pytest

from tests.adopt.pages import ATTENDRE, EN, FR, INSTALL, OPEN, OUVRIR, WAIT, is_idle, with_pages
from tests.fakes.judge import DOUBTFUL, screened, seeing
from tests.fakes.model_server import pseudo

NEW = "Close every other program first."


@pytest.fixture
def site(docs):
    with_pages(docs).commit()
    return docs


def adopt(site, *arguments, code=0):
    """Returns the one language's report, after checking that no page has changed."""
    pages = {path: content for path, content in site.files().items() if not path.startswith(".para/")}
    run = site.run("adopt", "--json", *arguments)
    assert run.code == code, run.err
    assert {path: site.files()[path] for path in site.files() if not path.startswith(".para/")} == pages
    return run.json["languages"][0]


def lacks(report):
    return [
        (each["lack"], each["path"], each["line"]) for page in report["pages"] for each in page["passages"]
    ]


def test_a_current_translation_leaves_nothing_to_do(site):
    site.write("docs/en/other.md", f"{NEW}\n")
    report = adopt(site)
    assert (report["share"], lacks(report), report["missing_pages"]) == (100, [], ["docs/en/other.md"])
    assert is_idle(site, "--file", EN)
    assert (adopt(site)["known_pages"], site.model.chats) == (1, [])


CHANGES = {
    "reworded": ([(EN, "a while", "an hour")], [("outdated", FR, 5)]),
    "removed": ([(EN, f"{WAIT}\n\n", "")], [("outdated", FR, 5)]),
    "a link": ([(EN, "example.com/d", "example.com/e")], [("outdated", FR, 9)]),
    "new": ([(EN, INSTALL, f"{INSTALL}\n\n{NEW}")], [("missing", EN, 5)]),
    "a new sample": ([(EN, INSTALL, f"{INSTALL}\n\n```sh\ntea\n```")], [("missing", EN, 5)]),
    "a copy": ([(FR, ATTENDRE, WAIT)], [("missing", FR, 5)]),
    "updated too": ([(EN, "green", "blue"), (FR, "voyant vert", "voyant bleu")], []),
    "a note": ([(FR, OUVRIR, f"{OUVRIR}\n\n## En France")], [("unsure", FR, 11)]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_what_is_due_is_listed_and_the_next_run_does_it(site, name):
    edits, expected = CHANGES[name]
    for edit in edits:
        site.replace(*edit)
        site.commit()
    theirs = site.read(FR)
    assert lacks(adopt(site)) == expected
    site.translate()
    after_adopting = site.read(FR), site.asked
    shutil.rmtree(site.root / ".para")
    site.write(FR, theirs)
    site.translate()
    assert (site.read(FR), site.asked) == after_adopting


def test_the_report_gives_the_share_and_the_places(site):
    site.replace(EN, INSTALL, f"{INSTALL}\n\n{NEW}")
    assert site.run("adopt").out.splitlines() == [
        "Missing:",
        f"  {EN}:5: it has no translation: {NEW}",
        "fr: 1 page recorded.",
        "fr: 5 of 6 units paired (83.3%). Blocks: 1 missing, 0 behind, 0 unsure.",
    ]


def test_from_names_the_source_where_history_would_mislead(docs):
    with_pages(docs)
    theirs = docs.read(FR)
    (docs.root / FR).unlink()
    docs.commit()
    docs.git("tag", "v1")
    docs.replace(EN, "green", "blue")
    docs.write(FR, theirs)
    docs.commit()
    assert lacks(adopt(docs, "--from", "v1")) == [("outdated", FR, 9)]
    docs.translate()
    assert pseudo("blue light") in docs.read(FR)


@pytest.mark.parametrize("revision", ["v9", "--all", "HEAD; echo"])
def test_an_unknown_revision_is_refused_and_nothing_is_recorded(site, revision):
    run = site.run("adopt", f"--from={revision}")
    assert (run.code, "no such commit" in run.err, site.exists(".para/fr")) == (2, True, False)


def test_a_page_that_cannot_be_read_is_named(site):
    site.write(FR, "<<<<<<< HEAD\nUn.\n=======\nDeux.\n>>>>>>> topic\n")
    assert "conflict markers" in adopt(site, code=1)["pages"][0]["skipped"]


def test_the_judge_reads_each_unit_once_and_its_doubts_are_listed(site):
    site.configure(validator={"judge": {}})
    site.model.screen = seeing({"prend du temps": DOUBTFUL})
    site.replace(EN, OPEN, f"{OPEN}\n\n{NEW}")
    assert lacks(adopt(site)) == [("outdated", FR, 5), ("missing", EN, 11)]
    assert site.translate(code=None).totals["other_doubts"] == 1
    assert len(pairs := screened(site.model.chats)) == len(set(pairs))


def test_without_its_judge_nothing_is_recorded_unless_that_is_asked_for(site):
    site.configure(validator={"judge": {}}, model={"name": "absent", "url": site.model.url})
    run = site.run("adopt")
    assert (run.code, "--no-judge" in run.err, site.exists(".para/fr/docs")) == (3, True, False)
    assert adopt(site, "--no-judge")["share"] == 100


def test_a_translations_path_leaves_the_other_languages_alone(site):
    site.configure(languages=["de", "fr"])
    site.write("docs/de/page.md", site.read(FR))
    assert site.run("adopt", "--file", FR).code == 0
    assert (site.exists(".para/fr"), site.exists(".para/de")) == (True, False)


def test_accepting_takes_stale_text_as_right(site):
    site.configure(hand_edits="suggest")
    site.translate()
    site.replace(EN, "a while", "some time")
    site.translate(code=1)
    site.replace(EN, "green", "blue")
    assert "translate` first" in adopt(site, "--accept", code=1)["pages"][0]["skipped"]
    site.replace(EN, "blue", "green")
    adopt(site, "--accept", "--file", FR)
    assert is_idle(site)
    assert site.translate().totals["human"] == 5
