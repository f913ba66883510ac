"""What `check` lets a translation vary, and how it names what it does not."""

import pytest

EN, FR = (
    "Press the button{} before you start the work.",
    "Appuyez sur le bouton{} avant de commencer le travail.",
)
HTML = "The translation has HTML that the source does not."
TEMPLATE = "The translation has template syntax that the source does not."


def findings(docs, source, target, **settings):
    docs.configure(**settings)
    docs.write("docs/en/a.md", f"{source}\n")
    docs.write("docs/fr/a.md", f"{target}\n")
    found = docs.run("check", "--json").json["findings"]
    return [(f["check"], f["severity"], f["message"], f["quote"]) for f in found]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (" of the [`Event` API](https://a.example)", " de l'API [`Event`](https://a.example)"),
        (" of [`Event`](https://a.example)", " de [la classe `Event`](https://a.example)"),
        (" of [`app`](https://a.example)", " de [`app`](https://a.example/fr) <https://b.example/c>"),
        (" **`go` now**", " **`go`** maintenant"),
        (" `go`", " **`go`**"),
        (" `go`", ' "`go`"'),
        (' "Save all the changes"', " « Save all the changes »"),
        (' "Save **all** the changes,"', " „Save **all** the changes“,"),
        (' "Save all the changes"', " *Save all the changes*"),
        ("", ' <abbr title="x">rouge</abbr><br><!-- <img src="x"> --> `<script>` `{{ x }}`'),
        (' <img src="a.png" alt="A red one"> {{ site.x }}', ' <img src="a.png" alt="Un rouge"> {{ site.x }}'),
    ],
)
def test_a_sound_translation_has_no_finding(docs, source, target):
    assert findings(docs, EN.format(source), FR.format(target), keep_quoted=True, dialect="jekyll") == []


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (" `go`", "", "The translation lacks `go`."),
        (
            " of [the app](https://a.example)",
            " de l'appli",
            "The translation lacks [...](https://a.example).",
        ),
        (" of the [`Event` API](/e)", " de [cette API](/e)", "The translation lacks `Event`."),
        (" of [the app](/e)", " de l'appli [](/e)", "The text of [...](/e) is lost."),
        (' "Save all"', " « Tout enregistrer »", 'The translation lacks "Save all".'),
    ],
)
def test_what_is_lost_is_named(docs, source, target, message):
    [found] = findings(docs, EN.format(source), FR.format(target), keep_quoted=True)
    assert found[:3] == ("tags", "critical", message)
    assert message in docs.run("check").out


@pytest.mark.parametrize("place", [FR, FR.format("") + "\n\n{}"], ids=["inline", "block"])
@pytest.mark.parametrize(
    ("added", "severity", "message", "quote"),
    [
        ('<img src="x.png">', "major", HTML, '<img src="x.png">'),
        ("<script>f()</script>", "major", HTML, "<script>f()</script>"),
        ('<b onclick="f()">ici</b>', "major", HTML, '<b onclick="f()">'),
        ("{{ site.x }}", "major", TEMPLATE, "{{ site.x }}"),
        ("<hr>", "minor", HTML, "<hr>"),
    ],
)
def test_invented_markup_is_reported(docs, place, added, severity, message, quote):
    found = findings(docs, EN.format(""), place.format(f" {added}"))
    assert [each for each in found if each[0] == "markup"] == [("markup", severity, message, quote)]


def test_invented_markup_obeys_the_rules_switch(docs):
    assert findings(docs, EN.format(""), FR.format(' <img src="x.png">'), checks={"markup": False}) == []


def test_a_code_block_may_be_rewritten_but_not_dropped(docs):
    source = EN.format("") + "\n\n```sh\nmake install\n```"
    assert findings(docs, source, FR.format("") + "\n\n```text\n# tout autre chose\n```") == []
    message = "The code block at line 3 of the source is not in the translation."
    assert findings(docs, source, FR.format("")) == [("missing", "major", message, "```sh make install ```")]
