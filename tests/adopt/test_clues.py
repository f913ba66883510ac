"""The clues that teams leave about what a translation translates."""

import pytest

from tests.adopt.pages import ATTENDRE, EN, ENGLISH, FR, FRENCH, WAIT, is_idle, page, with_pages
from tests.fakes.judge import DOUBTFUL, screened, seeing
from tests.fakes.model_server import pseudo

JAPANESE = ("# 導入", "入れます。", "待ちます。", "## 確認", "開きます。")
NEW = "Nothing else is needed."


def quoted(english, translated, *, before=True):
    pairs = [(f"<!--\n{source}\n-->", text) for source, text in zip(english, translated, strict=True)]
    return [block for pair in pairs for block in (pair if before else pair[::-1])]


@pytest.mark.parametrize("before", [True, False])
def test_the_source_in_comments_pairs_what_nothing_else_would(docs, before):
    with_pages(docs, french=(theirs := quoted(ENGLISH, JAPANESE, before=before)))
    run = docs.translate()
    assert (docs.read(FR), run.totals["human"], run.notes) == (page(*theirs), 5, [])
    docs.replace(EN, WAIT, f"{WAIT}\n\n{NEW}")
    docs.translate()
    assert (docs.asked, docs.read(FR).count(pseudo(NEW))) == ([NEW], 1)


def test_a_comment_follows_the_source_once_its_translation_has(docs):
    with_pages(docs, french=quoted(ENGLISH, FRENCH)).translate()
    docs.replace(EN, "a while", "an hour")
    docs.translate()
    assert f"<!--\n{WAIT.replace('a while', 'an hour')}\n-->" in docs.read(FR)
    assert is_idle(docs)


def test_a_comment_with_an_older_source_makes_its_translation_stale(docs):
    with_pages(docs, french=(theirs := quoted(ENGLISH, FRENCH)))
    docs.replace(EN, "a while", "an hour")
    assert (docs.translate(code=1).totals["stale"], docs.read(FR)) == (1, page(*theirs))


def test_wrappers_that_set_the_direction_hide_no_translation(docs):
    arabic = (
        "# التثبيت",
        "شغّل `brew install tea` على الإصدار 12 أو أحدث.",
        "يستغرق التثبيت وقتًا، فاترك النافذة مفتوحة.",
    )
    docs.configure(languages=["ar"])
    docs.write(EN, page(*ENGLISH[:3]))
    docs.write("docs/ar/page.md", theirs := page('<div dir="rtl">', *arabic, "</div>"))
    assert (docs.translate().totals["human"], docs.read("docs/ar/page.md")) == (3, theirs)


def test_sections_that_the_team_sorted_anew_are_found(docs):
    def section(title, name):
        return f"## {title}\n\n* [Meet us](https://example.com/{name})\n* [Write](mailto:{name}@example.com)"

    names = {"France": "France", "Germany": "Allemagne", "Greece": "Grèce", "Spain": "Espagne"}
    english = [section(name, name) for name in names]
    french = sorted(section(title, name).replace("Meet us", "Venez") for name, title in names.items())
    with_pages(docs, english, french).translate()
    assert (docs.read(FR), docs.asked) == (page(*french), [])
    docs.replace(EN, "com/Spain", "org/Spain")
    docs.translate()
    assert docs.read(FR) == page(*french).replace("com/Spain", "org/Spain")


def test_an_item_far_from_its_place_is_known_by_its_code(docs):
    names = ["blur", "click", "drag", "focus", "input", "paste"]
    english = "\n".join(f"* `{name}`: an event handler. It fires at once." for name in names)
    french = [f"* `{name}` : un gestionnaire d'événement. Il part aussitôt." for name in names]
    moved = "* `paste` : voyez plutôt le presse-papiers (et ses nombreuses limites), car tout y est dit"
    with_pages(docs, [english], [theirs := "\n".join([moved, *french[:-1]])]).translate(code=None)
    assert docs.read(FR) == page(theirs)


def test_a_heading_in_another_place_is_known_by_its_id(docs):
    docs.configure("vitepress")
    english = (*ENGLISH[:3], "## Is It Still Supported? {#support}", ENGLISH[4])
    french = (
        *FRENCH[:2],
        "## Est-ce que cette version est toujours maintenue ? {#support}",
        ATTENDRE,
        FRENCH[4],
    )
    with_pages(docs, english, french).translate()
    assert docs.read(FR) == page(*french)


def pinned(docs, key):
    """Commits the source, changes it, and only then commits a translation of the first version."""
    docs.write(EN, page("---\ntitle: Install\n---", *ENGLISH))
    docs.commit()
    first = docs.git("rev-parse", "--short=9", "HEAD").strip()
    docs.replace(EN, "a while", "an hour")
    docs.commit()
    second = docs.git("rev-parse", "--short=9", "HEAD").strip()
    docs.write(FR, page(f"---\ntitle: Installation\n{key}: {first} # patched\n---", *FRENCH))
    docs.commit()
    return first, second


@pytest.mark.parametrize(
    ("key", "config"), [("default_lang_commit", {}), ("made_at", {"commit_keys": ["made_at"]})]
)
def test_a_commit_in_front_matter_names_the_source_and_is_kept_up(docs, key, config):
    docs.configure(**config)
    _, second = pinned(docs, key)
    docs.translate()
    assert docs.asked == [WAIT.replace("a while", "an hour")]
    assert f"{key}: {second} # patched\n" in docs.read(FR)
    assert is_idle(docs)


@pytest.mark.parametrize(
    "front",
    [
        "---\nl10n:\n  sourceCommit: 'SHA'\n---",
        "---\nl10n: {sourceCommit: SHA}\n---",
        '+++\nl10n.sourceCommit = "SHA"\n+++',
    ],
)
def test_a_nested_commit_is_read_however_it_is_written(docs, front):
    docs.write(EN, page(*ENGLISH))
    docs.commit()
    docs.write(FR, page(front.replace("SHA", docs.git("rev-parse", "HEAD").strip()), *FRENCH))
    docs.replace(EN, "a while", "an hour")
    docs.commit()
    assert docs.run("adopt", "--json").json["languages"][0]["outdated"] == 1


def test_the_commit_stays_while_a_unit_is_behind(docs):
    first, _ = pinned(docs, "default_lang_commit")
    docs.model.answer = lambda _: ""
    docs.translate(code=1)
    assert first in docs.read(FR)


def test_a_commit_that_only_touches_a_page_does_not_make_it_current(docs):
    with_pages(docs).commit()
    docs.replace(EN, "a while", "an hour")
    docs.commit()
    docs.replace(FR, "voyant vert", "témoin vert")
    docs.commit()
    docs.translate()
    assert docs.asked == [WAIT.replace("a while", "an hour")]
    assert "témoin vert" in docs.read(FR)


def test_a_key_that_the_team_leaves_out_reaches_no_page(docs):
    with_pages(
        docs, ("---\ntitle: Install\naliases: [/a]\n---", *ENGLISH), ("---\ntitle: Pose\n---", *FRENCH)
    )
    docs.write("docs/en/new.md", page("---\ntitle: Serve\naliases: [/b]\nweight: 2\n---", NEW))
    docs.translate()
    assert "aliases" not in docs.read(FR)
    assert docs.read("docs/fr/new.md") == page(f"---\ntitle: {pseudo('Serve')}\nweight: 2\n---", pseudo(NEW))


def test_a_message_that_is_quoted_with_its_translation_stays(docs):
    message = "The present setting is not able to open this file."
    gloss = "*(« Le réglage actuel ne permet pas d'ouvrir ce fichier. », NdT)*"
    with_pages(docs, (*ENGLISH, message), theirs := (*FRENCH, message, gloss)).translate()
    assert docs.read(FR) == page(*theirs)


def test_a_label_in_much_markup_is_no_sentence_left_untranslated(docs):
    heading = '## `$frontmatter` <Badge type="info" text="template global" />'
    docs.configure("vitepress")
    with_pages(docs, (*ENGLISH, heading), (*FRENCH, heading)).translate()
    assert (docs.read(FR), docs.asked) == (page(*FRENCH, heading), [])


TERMS = ("the first wheel", "the black horse", "the green house", "the small table", "the large chair")
TERMES = ("la roue avant", "le cheval noir", "la maison verte", "le petit bureau", "un gros fauteuil")


@pytest.fixture
def doubtful(docs):
    """A list whose translation lacks one of five like items."""
    docs.write(EN, "".join(f"* {term}\n" for term in TERMS))
    docs.write(FR, "".join(f"* {term}\n" for term in TERMES[:2] + TERMES[3:]))
    return docs


def test_in_doubt_nothing_is_inserted_until_a_person_pastes_the_source(doubtful):
    before, run = doubtful.read(FR), doubtful.translate(code=1)
    [note] = run.notes
    assert (doubtful.read(FR), run.totals["unsure"], "not inserted" in note["message"]) == (before, 1, True)
    assert is_idle(doubtful, "--resync")
    doubtful.write(FR, before + note["source"])
    doubtful.translate()
    assert pseudo(note["source"]) in doubtful.read(FR)


def test_a_judge_settles_which_block_is_missing(doubtful):
    right, calibrated = set(zip(TERMS, TERMES, strict=True)), seeing()

    def screen(body):
        return DOUBTFUL if set(screened([body])) - right else calibrated(body)

    doubtful.configure(validator={"judge": {}})
    doubtful.model.screen = screen
    right.add((TERMS[2], pseudo(TERMS[2])))
    doubtful.translate()
    assert doubtful.read(FR) == "".join(
        f"* {term}\n" for term in (*TERMES[:2], pseudo(TERMS[2]), *TERMES[3:])
    )


def test_a_judge_finds_an_outdated_translation_and_changes_nothing(docs):
    with_pages(docs).configure(validator={"judge": {}})
    docs.model.screen = seeing({"prend du temps": DOUBTFUL})
    run = docs.translate(code=None)
    assert [unit["target"] for unit in run.pages[0]["flagged"]] == [ATTENDRE]
    assert (docs.read(FR), run.totals["other_doubts"]) == (page(*FRENCH), 1)
    assert is_idle(docs)
