"""`pages: existing`, with the source here and in another repository."""

import pytest

from tests.fakes.model_server import pseudo
from tests.site.test_repositories import FRENCH, GUIDE, NEW, THERE, actions, assert_idle, commit

OTHER = "# Other things\n\nNothing here is like anything else.\n"


class Team:
    """It has translated the guide, and not the other page."""

    def __init__(self, docs, source):
        self.docs, self.source = docs, source
        self.en, self.fr = ("docs/en", "docs/fr") if source is docs else ("docs", "docs")
        docs.configure(languages={"fr": {"pages": "existing"}})
        self.guide = f"{self.fr}/guide.md"
        self.writes({"guide.md": GUIDE, "more/other.md": OTHER})
        docs.write(self.guide, FRENCH)
        assert actions(docs.translate()) == {self.guide: "adopted"}

    def writes(self, pages):
        commit(self.source, {f"{self.en}/{name}": text for name, text in pages.items()})

    def has(self):
        return {path.removeprefix(f"{self.fr}/") for path in self.docs.files() if path.startswith(self.fr)}


@pytest.fixture(params=["docs", "source"])
def team(request, docs):
    return Team(docs, request.getfixturevalue(request.param))


def test_its_pages_are_kept_up_and_others_are_no_work(docs, team):
    team.writes({"guide.md": f"{GUIDE}\n{NEW}\n", "new.md": "A new page.\n"})
    docs.translate()
    assert (docs.asked, team.has()) == ([NEW], {"guide.md"})
    assert_idle(docs)
    assert docs.run("status", "--fail-if-stale").code == docs.run("check").code == 0
    assert "other.md" not in docs.run("plan").out + docs.run("status", "--json").out


def test_a_page_that_a_person_adds_is_adopted_and_links_follow(docs, team):
    team.writes({"guide.md": f"{GUIDE}\nSee [this](more/other.md) and [these](more).\n"})
    docs.translate()
    there = "../en" if team.source is docs else f"{THERE}/docs"
    assert f"]({there}/more/other.md)" in docs.read(team.guide)
    assert f"]({there}/more)" in docs.read(team.guide)
    docs.write(f"{team.fr}/more/other.md", "# Autres choses\n\nRien ici ne ressemble au reste.\n")
    assert actions(docs.translate())[f"{team.fr}/more/other.md"] == "adopted"
    assert "](more/other.md)" in docs.read(team.guide)
    assert "](more)" in docs.read(team.guide)
    assert not docs.asked


def test_a_deleted_translation_stays_deleted_and_can_be_added_afresh(docs, team):
    (docs.root / team.guide).unlink()
    team.writes({"guide.md": f"{GUIDE}\n{NEW}\n"})
    assert (docs.translate().pages, team.has()) == ([], set())
    assert_idle(docs)
    docs.write(team.guide, f"{FRENCH}\nAppuyez sur le bouton vert.\n")
    assert actions(docs.translate()) == {team.guide: "adopted"}
    assert not docs.asked


def test_a_rename_is_followed_and_a_new_page_under_the_old_name_is_not_added(docs, team):
    team.writes({"guide.md": None, "start.md": GUIDE})
    docs.translate()
    assert docs.read(f"{team.fr}/start.md") == FRENCH
    team.writes({"start.md": "Quite another text now stands in this place.\n", "begin.md": GUIDE})
    docs.translate()
    assert team.has() == {"begin.md"}
    assert docs.read(f"{team.fr}/begin.md") == FRENCH
    assert_idle(docs)


def test_a_rename_does_not_bring_back_a_deleted_translation(docs, team):
    (docs.root / team.guide).unlink()
    team.writes({"guide.md": None, "start.md": GUIDE})
    docs.translate()
    assert team.has() == set()


def test_translations_move_with_the_target(docs, team):
    docs.configure(files=[docs.settings["files"][0] | {"target": "site/{lang}/{path}"}])
    assert actions(docs.translate()) == {"site/fr/guide.md": "renamed"}


def test_naming_a_page_that_it_lacks_says_why_nothing_happens(docs, team):
    assert "`pages: existing`" in docs.translate("--file", "more/other.md").err


def test_another_language_still_gets_every_page(docs):
    Team(docs, docs)
    docs.configure(languages={"fr": {"pages": "existing"}, "de": {}})
    docs.translate()
    assert pseudo("Other things") in docs.read("docs/de/more/other.md")
    assert not docs.exists("docs/fr/more")


def test_a_chapter_that_the_language_lacks_is_a_draft_in_mdbooks_menu(docs, source):
    entry = {"source": "src", "target": "src/{path}", "repository": str(source.root)}
    docs.configure(files=[entry], languages={"fr": {"pages": "existing"}})
    source.write("book.toml", "[book]\n")
    source.write("src/SUMMARY.md", "- [The lid](lid.md)\n- [The spout](spout.md)\n")
    for name in ("lid", "spout"):
        source.write(f"src/{name}.md", f"Clean the {name} weekly.\n")
    source.commit()
    for name in ("lid", "SUMMARY"):
        docs.write(f"src/{name}.md", "")
    docs.translate()
    assert [line.rpartition("]")[2] for line in docs.read("src/SUMMARY.md").splitlines()] == [
        "(lid.md)",
        "()",
    ]
