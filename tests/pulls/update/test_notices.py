"""Notices and switchers on a language's branch."""

from tests.pulls.project import BRANCH, FIRST, GUIDE, GUIDE_EN, MINE, NEW, SECOND, THIRD

MACHINE, EDITED = "Cette page a été traduite automatiquement", "Un robot l’a traduite"


def test_an_edit_alone_still_gets_no_commit(project):
    project.configure(notice=True)
    project.run()
    tip = project.correct(FIRST, MINE)
    project.run()
    assert (project.tip(), project.status()[0]) == (tip, "success")


def test_an_edit_of_the_notice_on_the_base_outlasts_the_merge(project):
    project.configure(notice=True)
    project.run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    project.edit(GUIDE, MACHINE, EDITED)
    project.correct(THIRD, "Fermez-la quand vous avez fini.", BRANCH)
    project.run()
    page = project.read(GUIDE)
    assert (page.count("para:notice"), EDITED in page, "Fermez-la" in page) == (1, True, True)


def test_every_language_brings_the_sources_switcher_up_to_date_without_a_conflict(project):
    files = [{"source": "README.md", "target": "README.{lang}.md"}]
    project.push({"README.md": f"# Kettle\n\n**English** <!-- para:languages -->\n\n{FIRST}\n"})
    project.configure(files=files, languages=["fr", "de", "it"])
    project.run()
    project.configure(files=files, languages=["fr", "de"])
    project.run()
    tip = project.tip()
    project.run()
    assert project.tip() == tip
    for pull in project.pulls():
        project.call("PUT", f"/pulls/{pull['number']}/merge", {"merge_method": "squash"})
    assert "** | [Français](README.fr.md) | [Deutsch](README.de.md) <!--" in project.read("README.md", "main")
    assert (project.run().asked, project.pulls()) == ([], [])
