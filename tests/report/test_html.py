"""`para-bot report --html`, from a repository to what a real browser shows."""

import shlex

import pytest

from tests.fakes.judge import seeing
from tests.fakes.model_server import pseudo
from tests.real.chromium import real_chromium

GUIDE_EN, GUIDE = "docs/en/guide.md", "docs/fr/guide.md"
FIRST, SECOND, THIRD = "Install the program first.", "Then check the signature.", "Close it at noon."
UNSURE = pseudo("signature")
SOURCE, TARGET = ".unit > div:first-of-type > p:first-child", ".unit > div + div > p:first-child"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with real_chromium(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def report(docs, browser, tmp_path):
    def open_report(*options):
        run = docs.run("report", "--html", str(tmp_path / "report.html"), *options)
        assert (run.code, docs.asked) == (0, []), run.err
        browser.open(tmp_path / "report.html")
        return browser

    return open_report


@pytest.fixture
def doubted(docs):
    """A committed guide, with one doubt."""
    docs.configure(validator={"rounds": 0, "judge": {"name": docs.model.model}})
    docs.model.screen, docs.model.unsure = seeing({UNSURE: -4}), {UNSURE: -6}
    docs.write(GUIDE_EN, f"# The guide\n\n{FIRST}\n\n{SECOND}\n\n{THIRD}\n")
    docs.translate(code=1)
    docs.commit()
    return docs


@pytest.mark.real
def test_each_unit_stands_beside_its_source_and_a_doubt_has_its_word_marked(doubted, report):
    page = report()
    sources = ["The guide", FIRST, SECOND, THIRD]
    assert (page.texts(SOURCE), page.texts(TARGET)) == (sources, list(map(pseudo, sources)))
    left, right = page.box(SOURCE), page.box(TARGET)
    assert (left["top"], left["right"] < right["left"]) == (right["top"], True)
    assert (page.texts(".unit mark"), page.texts(".doubts .line")) == ([UNSURE], ["5"])
    page.type("j")
    assert page.texts(".unit:focus .line") == ["5"]


@pytest.mark.real
def test_the_marks_outlast_a_change_of_another_sentence_and_follow_reused_text(doubted, report):
    doubted.write("docs/en/copy.md", f"{SECOND}\n")
    doubted.replace(GUIDE_EN, SECOND, f"{SECOND} Wait for a moment.")
    doubted.translate(code=1)
    assert report().texts(".unit mark") == [UNSURE, UNSURE]


@pytest.mark.real
def test_the_command_that_it_offers_settles_the_doubt(doubted, report):
    command = shlex.split(report().value("document.querySelector('.copy').dataset.text"))
    assert doubted.run(*command[1:]).code == 0
    assert report().texts("[data-filter]") == ["All 4", "Doubts 0", "Changes 0", "Unread 4"]
    doubted.run(*command[1:], "--reviewed")
    assert report().texts("[data-filter=unread], .unit mark, .copy") == ["Unread 0"]


@pytest.mark.real
def test_the_filters_and_the_search(doubted, report):
    doubted.replace(GUIDE_EN, "noon", "night")
    doubted.translate(code=1)
    doubted.replace(GUIDE, pseudo(FIRST), "Installez d'abord le programme.")
    page = report()
    assert page.texts("[data-filter]") == ["All 4", "Doubts 1", "Changes 2", "Unread 3"]
    assert page.texts(".unit:has(.sign[title='by a person']) .line") == ["3"]
    for name, lines in {"doubts": ["5"], "changes": ["3", "7"], "unread": ["1", "5", "7"]}.items():
        page.click(f"[data-filter={name}]")
        assert page.texts(".line") == lines
    assert page.texts(".unit del") == ["noon", pseudo("noon")]
    assert page.texts(".unit ins") == ["night", pseudo("night")]
    page.type("/CLOSE")
    assert page.texts(".line") == ["7"]
    page.type("zz")
    assert (page.texts("section"), page.texts(".nothing")) == ([], ["Nothing matches."])
    doubted.commit()
    assert (report().texts(".changes"), len(report("--against", "HEAD^").texts(".changes"))) == ([], 2)


@pytest.mark.real
def test_what_is_not_finished_says_so(docs, report):
    docs.configure(hand_edits="suggest", validator={"enabled": False, "rounds": 0})
    docs.model.answer = lambda text: pseudo(text).replace(pseudo("Run"), "https://example.org/made-up")
    docs.write(GUIDE_EN, f"{FIRST}\n\n{THIRD}\n\nRun `make` now.\n")
    docs.write("docs/en/broken.md", "Hello there.\n")
    docs.translate(code=1)
    docs.replace(GUIDE, pseudo(THIRD), "Fermez-le à midi.")
    docs.translate(code=1)
    docs.replace(GUIDE_EN, "noon", "night")
    docs.translate(code=1)
    docs.replace(GUIDE_EN, "first", "last")
    docs.write("docs/en/new.md", "Hello again.\n")
    docs.write("docs/fr/broken.md", "<<<<<<< ours\nSalut.\n")
    page = report()
    assert page.texts(".badge") == ["waiting", "stale", "pending"]
    assert page.texts(TARGET) == [pseudo(FIRST), "Fermez-le à midi.", "Not translated"]
    assert "conflict markers" in page.texts("section")[0]
    assert "1 page with no translation yet" in page.texts(".about")[0]
    assert {"1pending", "1stale"} < set(page.texts("dl div"))


@pytest.mark.real
def test_a_right_to_left_language_keeps_its_code_left_to_right(docs, report):
    docs.configure(languages=["fr", "ar"])
    docs.write(GUIDE_EN, "Run `--force .` now.\n")
    docs.write("docs/ar/guide.md", "شغّل `--force .` الآن.\n")
    page = report()
    page.value("document.querySelector('select').focus()")
    page.type("A")
    assert page.texts("h1") == ["English to Arabic"]
    direction = "getComputedStyle(document.querySelector('{}')).direction".format
    directions = [page.value(direction(x)) for x in ("p[lang=en]", "p[lang=ar]", "p[lang=ar] code")]
    assert directions == ["ltr", "rtl", "ltr"]
    text, code = page.box("p[lang=ar]"), page.box("p[lang=ar] code")
    assert code["left"] > text["left"] + text["width"] / 2


@pytest.mark.real
def test_text_stays_text_and_nothing_is_loaded(docs, report):
    markup = '<img src="x.png" onerror="document.title=1"> `</p><script>document.title=2</script>`'
    docs.write(
        'docs/en/<img src=y> "a".md', f"See {markup} and [this link](javascript:void) or &lt;hr&gt; here.\n"
    )
    docs.translate(code=None)
    page = report()
    assert page.texts("h2") == ['docs/fr/<img src=y> "a".md']
    assert page.texts(SOURCE) == [f"See {markup.replace('`', '')} and this link or <hr> here."]
    assert page.value("document.querySelectorAll('.language :is(img, script, hr), main a').length") == 0
    assert len(page.happened("Network.requestWillBeSent")) == 1
    assert not page.happened("Log.entryAdded", "Runtime.exceptionThrown")


@pytest.mark.real
def test_of_5000_units_only_those_near_the_screen_are_laid_out(docs, report):
    for number in range(10):
        lines = range(500 * number, 500 * number + 500)
        docs.write(f"docs/en/{number}.md", "".join(f"This is step {n}.\n\n" for n in lines))
        docs.write(f"docs/fr/{number}.md", "".join(f"Voici l'étape {n}.\n\n" for n in lines))
    page = report()
    assert page.texts("[data-filter=all]") == ["All 5,000"]
    is_laid_out = "(x) => x.checkVisibility({contentVisibilityAuto: true})"
    assert page.value(f"[...document.querySelectorAll('.line')].filter({is_laid_out}).length") < 200
    page.click("nav a:last-child")
    assert 0 < page.box("#fr-9")["top"] < 200


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--html", GUIDE_EN], "must end in .html"),
        (["--html", "a.html", "--against", "nowhere"], "names no commit"),
        (["--html", f"{GUIDE_EN}/a.html"], "cannot be written"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(docs, options, message):
    docs.write(GUIDE_EN, f"{FIRST}\n")
    before = docs.files()
    run = docs.run("report", *options)
    assert (run.code, message in run.err, docs.files()) == (2, True, before)
