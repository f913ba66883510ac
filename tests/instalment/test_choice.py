"""What goes into each instalment."""

import posixpath
import random
import re

import pytest

from para_bot.instalment import choice
from tests.fakes.model_server import pseudo
from tests.instalment.series import changed, instalments, pages_changed, sync


def write(docs, name, *links, text=""):
    here = posixpath.dirname(f"/{name}")
    lines = [f"See [the page]({posixpath.relpath(f'/{link}.md', here)}) too." for link in links]
    about = f"All about {name.replace('/', ' and ')} is here, and nowhere else."
    docs.write(f"docs/en/{name}.md", "\n\n".join([f"# Page {name}", about, *lines, text]).strip() + "\n")


def names(docs):
    return {path.removeprefix("docs/fr/").removesuffix(".md") for path in pages_changed(docs)}


def dead_links(docs):
    return [
        (page.name, link)
        for page in (docs.root / "docs/fr").rglob("*.md")
        for link in re.findall(r"\]\(([^)]+)\)", page.read_text())
        if not (page.parent / link).exists()
    ]


def test_the_top_pages_come_first(docs):
    for name in ("api/deep/call", "api/auth", "api/index", "zoo", "about", "index"):
        write(docs, name)
    assert [(names(docs), result.waiting) for result in instalments(docs, 2)] == [
        ({"index", "about"}, 4),
        ({"zoo", "api/index"}, 2),
        ({"api/auth", "api/deep/call"}, 0),
    ]


def test_zero_is_no_limit(docs, monkeypatch):
    monkeypatch.setattr(choice, "MAX_FILES", 2)
    for name in "abc":
        write(docs, name)
    assert [names(docs) for _ in instalments(docs, 0)] == [set("abc")]


def test_a_link_leads_to_the_source_and_is_mended_when_its_page_arrives(docs):
    write(docs, "index", "b", "c")
    for name in "abc":
        write(docs, name)
    seen = [
        (
            names(docs),
            re.findall(r"\((.+)\)", docs.read("docs/fr/index.md")),
            sum(page.translated for page in result.pages),
        )
        for result in instalments(docs, 2)
    ]
    assert seen == [
        ({"index", "a"}, ["../en/b.md", "../en/c.md"], 6),
        ({"index", "b"}, ["b.md", "../en/c.md"], 2),
        ({"index", "c"}, ["b.md", "c.md"], 2),
    ]


def test_a_full_pull_request_keeps_its_pages_up_to_date_and_takes_no_more(docs):
    for name in "bcd":
        write(docs, name)
    docs.commit()
    sync(docs, 2)
    write(docs, "b", text="One more line.")
    write(docs, "index")
    docs.git("add", "docs/en")
    docs.git("commit", "-qm", "Edit", "docs/en")
    assert (sync(docs, 2).waiting, names(docs)) == (2, {"b", "c"})
    assert pseudo("One more line.") in docs.read("docs/fr/b.md")


def test_bytes_count_and_a_small_edit_of_a_large_page_is_small(docs, monkeypatch):
    monkeypatch.setattr(choice, "MAX_BYTES", 50_000)
    for name in "abcd":
        lines = (f"Step {n} of {name} is to turn the wheel. " + "Then wait for it. " * 3 for n in range(70))
        write(docs, name, text="\n\n".join(lines))
    assert [len(names(docs)) for _ in instalments(docs, 100)] == [2, 2]
    for name in "abcd":
        docs.replace(f"docs/en/{name}.md", "Step 9 of", "Step 9 in")
    assert [len(names(docs)) for _ in instalments(docs, 100)] == [4]


def test_images_count_and_a_page_that_is_too_large_goes_alone(docs, monkeypatch):
    monkeypatch.setattr(choice, "MAX_FILES", 9)
    for name, images in (("a", 2), ("b", 2), ("c", 12), ("d", 0)):
        write(docs, name, text="\n\n".join(f"![A cat]({name}{n}.png)" for n in range(images)))
        for n in range(images):
            docs.write(f"docs/en/{name}{n}.png", b"\0")
    assert [names(docs) for _ in instalments(docs, 100)] == [{"a", "b"}, {"c"}, {"d"}]


def test_pages_that_need_only_a_newer_state_hold_nothing_up(docs):
    for name in "abcd":
        write(docs, name)
    docs.translate()
    for name in "abc":
        docs.replace(f"docs/fr/{name}.md", pseudo("and nowhere else"), "et nulle part ailleurs")
    write(docs, "d", text="One more line.")
    docs.commit()
    assert (sync(docs, 1).waiting, names(docs)) == (0, {"d"})


def test_a_page_that_is_skipped_takes_no_place_and_is_reported_each_time(docs):
    docs.write("docs/en/a.md", b"# Bad \xff\xfe\x00 bytes\n")
    for name in "bc":
        write(docs, name)
    docs.commit()
    for _ in range(2):
        result = sync(docs, 1)
        assert [page.source for page in result.pages if page.action == "skipped"] == ["docs/en/a.md"]
        assert (names(docs), result.waiting) == ({"b"}, 1)


def test_a_page_and_an_image_go_only_when_no_translation_needs_them(docs):
    write(docs, "old")
    docs.write("docs/en/cat.png", b"\0")
    for name in "abc":
        write(docs, name, "old", text="![A cat](cat.png)")
    docs.translate()
    for name in "abc":
        write(docs, name)
    for name in ("old.md", "cat.png"):
        (docs.root / "docs/en" / name).unlink()
    assert [(names(docs), dead_links(docs)) for _ in instalments(docs, 2)] == [
        ({"a", "b"}, []),
        ({"old", "c"}, []),
    ]
    assert not docs.exists("docs/fr/cat.png")


@pytest.mark.parametrize("seed", range(6))
def test_no_instalment_of_a_changing_site_has_a_dead_link(docs, seed):
    rng = random.Random(seed)
    pages = {name: name for name in ("index", "a", "b", "c", "x/d", "x/e", "x/y/f")}
    links = {name: rng.sample(sorted(pages), 2) for name in pages}
    for turn in range(3):
        for page in (docs.root / "docs/en").rglob("*.md"):
            page.unlink()
        for name, place in pages.items():
            words = " ".join(f"{name.replace('/', '')}word{n}" for n in "abcdefghijklmnopqrstuvwxyz" * 2)
            write(docs, place, *(pages[link] for link in links[name] if link in pages), text=f"Say {words}.")
        for result in instalments(docs, 3):
            assert dead_links(docs) == []
            is_move = any(page.action in ("renamed", "deleted") for page in result.pages)
            assert is_move or len(names(docs)) <= 3
        assert {page["action"] for page in docs.translate().pages} == {"unchanged"}
        assert changed(docs) == []
        gone, moved = rng.sample(sorted(pages), 2)
        del pages[gone]
        pages[moved] = f"moved/page{turn}"
