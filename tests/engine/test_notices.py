"""A page's notice follows its state, and nothing else ever sees it."""

import random
import re
import tomllib
from pathlib import Path

import pytest

import para_bot
from para_bot.document.encoding import Notice
from para_bot.formats.markdown.dialect import DEFINITION_MARK, NoticeStyle
from para_bot.formats.markdown.notices import cut_notice, with_notice
from para_bot.languages import fallbacks
from tests.fakes.model_server import pseudo

EN, FR = "docs/en/a.md", "docs/fr/a.md"
ONE, TWO, CODE = "Open the lid first.", "Pour 3 cups of water.", "Run `make` now."
PAGE = f"# Make tea\n\n{ONE}\n\n{TWO}\n"
MACHINE, PARTLY = "Cette page a été traduite automatiquement", "ont été traduits automatiquement"
BEHIND, UNTRANSLATED = "peut-être plus à jour", "pas encore traduits"


@pytest.fixture
def site(docs):
    docs.configure(notice=True)
    docs.write(EN, PAGE)
    docs.translate()
    return docs


def notice_in(docs, path=FR):
    notice = cut_notice(docs.read(path).replace("\r\n", "\n"))[1]
    return notice.text if notice else ""


def is_idle(docs):
    before = docs.files()
    plan = docs.run("plan", "--json").out
    docs.translate(code=None)
    return docs.files() == before and not docs.asked and '"update"' not in plan


def test_a_new_page_says_so_below_its_title_at_no_cost(site):
    assert site.read(FR).startswith(f"# {pseudo('Make tea')}\n\n<!-- para:notice ")
    assert notice_in(site).startswith(f"> [!NOTE]\n> {MACHINE}")
    assert notice_in(site).endswith("[Lire l’original (anglais)](../en/a.md)")
    assert not any("review" in text for text in site.asked)
    assert is_idle(site)
    assert site.run("check").code == 0


def test_the_key_adds_and_removes_it_without_the_model(docs):
    docs.write(EN, PAGE.replace("\n", "\r\n"))
    docs.translate()
    plain = docs.files()
    docs.configure(notice=True)
    assert '"update"' in docs.run("plan", "--json").out
    run = docs.translate()
    assert (run.pages[0]["action"], run.totals["human"], docs.asked) == ("updated", 0, [])
    assert MACHINE in notice_in(docs)
    assert "\n" not in docs.read(FR).replace("\r\n", "")
    docs.configure(notice=False)
    assert not docs.translate().notes
    assert docs.files()[FR] == plain[FR]


def test_it_shrinks_and_goes_as_people_rewrite_the_page(site):
    site.replace(FR, pseudo(ONE), "Ouvrez d’abord le couvercle.")
    site.replace(FR, pseudo(TWO), "Versez 3 tasses d’eau.")
    assert site.translate().totals["human"] == 2
    assert PARTLY in notice_in(site)
    site.replace(FR, pseudo("Make tea"), "Faire du thé")
    site.translate()
    assert site.read(FR) == "# Faire du thé\n\nOuvrez d’abord le couvercle.\n\nVersez 3 tasses d’eau.\n"


def test_it_names_untranslated_text_until_that_is_translated(site):
    site.model.answer = lambda text: pseudo(text).replace(pseudo("Run"), "https://example.org/made-up")
    site.write(EN, f"{PAGE}\n{CODE}\n")
    [unit] = site.translate(code=1).pages[0]["flagged"]
    assert site.read(FR).split("\n")[unit["line"] - 1] == CODE
    assert UNTRANSLATED in notice_in(site)
    assert BEHIND not in notice_in(site)
    site.model.answer = pseudo
    site.translate("--resync")
    assert UNTRANSLATED not in notice_in(site)


def test_a_persons_stale_text_is_called_behind_and_its_suggestion_keeps_its_lines(site):
    site.configure(hand_edits="suggest")
    site.replace(FR, pseudo(TWO), "Versez 3 tasses d’eau.")
    site.translate()
    site.replace(EN, "of water", "of cold milk")
    [change] = site.translate(code=1).pages[0]["changes"]
    assert BEHIND in notice_in(site)
    assert site.read(FR).split("\n")[change["line"] - 1 : change["last_line"]] == ["Versez 3 tasses d’eau."]
    assert change["suggestion"]


def test_check_gives_the_files_lines(site):
    site.replace(FR, " 3 ", " 4 ")
    line = site.read(FR).split("\n").index(pseudo(TWO).replace("3", "4")) + 1
    assert f"{FR}:{line}" in site.run("check").out


def test_a_persons_edit_stays_while_it_holds_and_is_quoted_when_it_goes(site):
    site.replace(FR, MACHINE, "Un robot l’a traduite")
    site.replace(EN, ONE, "Close the lid.")
    run = site.translate()
    assert (run.totals["human"], run.notes) == (0, [])
    assert "Un robot" in notice_in(site)
    site.configure(notice=False)
    [note] = site.translate().notes
    assert (note["kind"], "Un robot" in note["text"], "para:" in site.read(FR)) == ("removed", True, False)


def test_an_edit_is_quoted_when_the_page_is_deleted(site):
    site.replace(FR, MACHINE, "Un robot l’a traduite")
    site.write("docs/en/b.md", "Something else entirely.\n")
    (site.root / EN).unlink()
    assert "Un robot" in site.translate().notes[0]["text"]


def test_a_formatter_makes_no_edit(site):
    site.replace(FR, " et n’a pas", "\n> et n’a pas")
    site.configure(notice=False)
    assert not site.translate().notes


def test_a_deleted_notice_stays_away_until_the_model_writes_again(site):
    site.write(FR, cut_notice(site.read(FR))[0])
    site.translate()
    assert not notice_in(site)
    assert is_idle(site)
    site.replace(EN, ONE, "Close the lid.")
    assert "It is back" in site.translate().notes[0]["message"]
    assert MACHINE in notice_in(site)


def test_half_a_notice_takes_none_of_the_page_with_it(site):
    whole = site.read(FR)
    site.replace(FR, "\n<!-- para:end-notice -->\n", "")
    assert cut_notice(site.read(FR))[0] == cut_notice(whole)[0]
    site.replace(FR, notice_in(site), "")
    assert pseudo(ONE) in cut_notice(site.read(FR))[0]


def test_its_link_follows_a_rename(site):
    site.commit()
    site.write("docs/en/deep/b.md", PAGE)
    (site.root / EN).unlink()
    site.translate()
    assert notice_in(site, "docs/fr/deep/b.md").endswith("(../../en/deep/b.md)")


@pytest.mark.parametrize("command", ["adopt", "translate"])
def test_it_outlasts_a_lost_state_until_people_have_read_the_page(site, command):
    before = site.read(FR)
    for state in site.root.glob(".para/fr/**/*.jsonl"):
        state.unlink()
    site.run(command)
    site.translate()
    assert (site.read(FR), is_idle(site)) == (before, True)
    for old, new in ((ONE, "Ouvrez le couvercle."), (TWO, "Versez 3 tasses."), ("Make tea", "Faire du thé")):
        site.replace(FR, pseudo(old), new)
    site.translate()
    assert not notice_in(site)


def marked(docs):
    return re.search(r"(?s)<!-- para:notice.*end-notice -->\n", docs.read(FR))[0]


@pytest.mark.parametrize("place", [0, 2, 3])
def test_it_stays_where_a_person_moved_it(site, place):
    blocks, notice = [f"{pseudo(x)}\n" for x in ("# Make tea", ONE, TWO)], marked(site)
    site.write(FR, moved := "\n".join([*blocks[:place], notice, *blocks[place:]]))
    site.replace(EN, "water", "milk")
    site.translate()
    assert site.read(FR) == moved.replace(pseudo("water"), pseudo("milk"))


@pytest.mark.parametrize("words", [MACHINE, "Un robot l’a traduite"])
def test_a_second_mark_that_was_moved_down_takes_none_of_the_page(site, words):
    end = "\n<!-- para:end-notice -->\n"
    site.write(FR, site.read(FR).replace(end, "").replace(MACHINE, words) + end)
    site.replace(EN, "water", "milk")
    assert not site.translate().notes
    assert pseudo(ONE) in cut_notice(site.read(FR))[0]
    assert words in notice_in(site)


def test_a_copy_of_it_goes_with_it(site):
    site.write(FR, f"{site.read(FR)}\n{marked(site)}")
    site.configure(notice=False)
    site.translate()
    assert site.read(FR) == pseudo(PAGE)


def test_a_team_words_it(site):
    site.configure(languages={"fr": {"notice": {"machine": "Traduction\n**brute**.", "link": ""}}})
    site.translate()
    assert (notice_in(site), site.asked) == ("> [!NOTE]\n> Traduction **brute**.", [])
    site.configure(languages={"fr": {"notice": {"machine": ""}}})
    site.translate()
    assert "para:" not in site.read(FR)


def test_a_language_without_wording_gets_the_sources_and_a_warning(docs):
    docs.configure(notice=True, languages=["is"])
    docs.write(EN, PAGE)
    assert "`languages.is.notice`" in docs.translate().err
    assert "This page was machine-translated" in notice_in(docs, "docs/is/a.md")


def test_every_known_language_has_wording():
    known, worded = (
        tomllib.loads((Path(para_bot.__file__).parent / name).read_text("utf-8"))
        for name in ("languages.toml", "site/notices.toml")
    )
    assert [code for code in known if worded.keys().isdisjoint(fallbacks(code))] == []
    assert all(each.keys() == worded["en"].keys() and "{}" in each["link"] for each in worded.values())


def test_menus_parts_and_examples_are_left_alone(docs):
    docs.configure(notice=True)
    example = "```md\n<!-- para:notice 0123456789ab -->\n\nWords.\n\n<!-- para:end-notice -->\n```\n"
    docs.write(EN, f'{PAGE}\n--8<-- "docs/en/part.md"\n\n{{{{< card "docs/en/linked.md" >}}}}\n\n{example}')
    for name in ("part", "linked", "_sidebar", "SUMMARY"):
        docs.write(f"docs/en/{name}.md", f"{ONE}\n")
    docs.translate()
    with_one = {path.name for path in docs.root.glob("docs/fr/*") if notice_in(docs, path)}
    assert with_one == {"a.md", "linked.md"}
    docs.configure(notice=False)
    docs.translate()
    assert docs.read(FR).endswith(example)


STARLIGHT = "import s from '@astrojs/starlight'; export default {base: '/tea'}"
I18N = "plugins: [{i18n: {languages: []}}]\n"


@pytest.mark.parametrize(
    ("config", "text", "source", "target", "link"),
    [
        ("mkdocs.yml", I18N, "docs", "docs/{dir}/{stem}.{lang}.md", '"../../../b/a/"'),
        ("mkdocs.yml", I18N, "docs/en", "docs/{lang}/{path}", '"../../../b/a/"'),
        (
            "mkdocs.yml",
            f"{I18N}use_directory_urls: false",
            "docs/en",
            "docs/{lang}/{path}",
            '"../../b/a.html"',
        ),
        ("mkdocs.yml", "site_name: Tea", "docs/en", "docs/{lang}/{path}", "(../../en/b/a.md)"),
        ("hugo.toml", "baseURL = '/'", "content", "content/{dir}/{stem}.{lang}.md", 'path="/b/a" lang="en"'),
        ("astro.config.mjs", STARLIGHT, "src/content/docs", "src/content/docs/{lang}/{path}", '"/tea/b/a/"'),
        ("book.toml", "[book]", "src", "{lang}/src/{path}", '"../../b/a.html"'),
        ("docs.json", '{"navigation": {}}', ".", "{lang}/{path}", "(/b/a)</Note>"),
        ("docusaurus.config.js", "export default {}", "docs", "i18n/{lang}/{path}", 'replace("/fr/", "/")'),
    ],
)
def test_the_link_names_the_built_page(docs, config, text, source, target, link):
    docs.configure(notice=True, files=[{"source": source, "target": target}])
    docs.write(config, text)
    docs.write(f"{source}/b/a.md", PAGE)
    assert link in notice_in(docs, docs.translate().pages[0]["target"])


@pytest.mark.parametrize(
    ("page", "follows_lead"),
    [
        ("---\na: 1\n---\n@\nText.\n", False),
        ("<!-- Licence\n\ntext -->\n\n# Title\n{: .big }\n@\nText.\n", False),
        ("import A from 'a'\nimport {\n  B,\n} from 'b'\n\n# Title\n@import C from 'c'\n", False),
        ("(label)=\nTitle\n=====\n@\n## Part\n", False),
        ("@<h1>Title</h1>\n<p>Text.</p>\n\n<details>\n\n<h1>Next</h1>\n\n</details>\n", False),
        ("@#hashtag and\nmore.\n", False),
        ("@export const A = () => {\n\n# not a title\n}\n", False),
        ("# Title\n\nThe lead\ngoes on.\n@\nMore.\n", True),
        ("---\ndescription: A\n---\n\n# Title\n@\nText.\n", True),
        ("# Title\n\n:::tip\n\nText.\n\n:::\n@", True),
    ],
)
def test_its_place_leaves_the_title_and_the_description_alone(page, follows_lead):
    marked = with_notice(
        page.replace("@", ""), Notice("> A", "0" * 12), NoticeStyle(follows_lead=follows_lead)
    )
    assert cut_notice(marked)[1].line == page.partition("@")[0].count("\n")


def test_cutting_undoes_adding_and_lines_are_mapped():
    lines = [
        "",
        "",
        "# T",
        "## U",
        "Text.",
        "---",
        "a: 1",
        "- item",
        "```",
        "import A from 'a'",
        "<!-- c -->",
    ]
    chance = random.Random(1)
    for _ in range(2000):
        page = "".join(f"{chance.choice(lines)}\n" for _ in range(chance.randint(1, 7)))
        style = NoticeStyle(mark=DEFINITION_MARK, follows_lead=chance.random() < 0.5)
        marked = with_notice(page, Notice("> A", "0" * 12), style)
        text, notice = cut_notice(marked)
        assert (text, notice.text) == (page, "> A")
        saved = marked.split("\n")
        assert saved[: notice.line] + saved[notice.line + notice.lines :] == page.split("\n")
        assert cut_notice(re.sub(r"# \((.*)\)", r'# "\1"', marked))[0] == page  # as Prettier spells the marks
