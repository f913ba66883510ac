"""One page with a translation by people, which the tests of this folder change on either side."""

EN, FR = "docs/en/page.md", "docs/fr/page.md"
INSTALL = "Run `brew install tea` on version 12 or later."
WAIT = "The installer takes a while, so leave the window open until it says that it is done."
OPEN = "Open the [dashboard](https://example.com/d) and look for the green light."
INSTALLER = "Lancez `brew install tea` à partir de la version 12."
ATTENDRE = "L'installation prend du temps : laissez la fenêtre ouverte jusqu'à ce qu'elle annonce la fin."
OUVRIR = "Ouvrez le [tableau de bord](https://example.com/d) et cherchez le voyant vert."
ENGLISH = ("# Install", INSTALL, WAIT, "## Check it", OPEN)
FRENCH = ("# Installation", INSTALLER, ATTENDRE, "## Vérifier", OUVRIR)


def page(*blocks):
    return "\n\n".join(blocks) + "\n"


def with_pages(docs, english=ENGLISH, french=FRENCH):
    docs.write(EN, page(*english))
    docs.write(FR, page(*french))
    return docs


def is_idle(docs, *flags):
    before, requests = docs.files(), len(docs.model.chats)
    docs.translate(*flags, code=None)
    return (docs.files(), len(docs.model.chats)) == (before, requests)


def stale(run):
    return [change for page in run.pages for change in page["changes"] if change.get("stale")]
