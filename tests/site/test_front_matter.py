"""The settings in front matter: they keep their values, hide a translation, and give it its own address."""

import json
import random
import re
import tomllib

import pytest
import yaml

from tests.fakes.model_server import pseudo

EN, FR = "docs/en/a.md", "docs/fr/a.md"
SETTINGS = (
    "**lamp*.png", "*.jpg", "&a.png", "|b", "=c", "^d", "a_b_c", "[x](y.md)", "`code`", "<b>bold</b>", "No",
    "1.10", "it's", 'say "so"', "a: b # c", "\\d+", "{{< ref \"b.md\" >}}", "{{ page.x }}", "été 😀", "",
    " padded ", "two\nlines", "A whole sentence stands here.", "https://x.test/a?b=c#d", 3, 1.5, True,
)  # fmt: skip
SETTING_KEYS = ("src", "image", "link", "file", "layout", "id", "a b", "a.b", "weight", "text", "name")
TITLES = ("Open the lid", "It's a *fine* day: yes", 'The "lid" # one', "Read [this](https://x.test/)")


def page(*keys, text="Open the lid slowly."):
    return "\n".join(["---", *keys, "---", "", text, ""])


def settings(rng, depth=0):
    def value():
        shape = rng.choice("ssslm" if depth < 2 else "s")
        if shape == "l":
            return [rng.choice([rng.choice(SETTINGS), settings(rng, 2)]) for _ in range(rng.randrange(3))]
        return settings(rng, depth + 1) if shape == "m" else rng.choice(SETTINGS)

    return {key: value() for key in rng.sample(SETTING_KEYS, rng.randrange(1, 5))}


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(item)}' for key, item in value.items()) + "}"
    return (
        f"[{', '.join(map(as_toml, value))}]"
        if isinstance(value, list)
        else json.dumps(value, ensure_ascii=False)
    )


def written(rng, keys):
    if (notation := rng.choice(["yaml", "yaml", "toml", "json"])) == "toml":
        return "+++\n" + "".join(f'"{key}" = {as_toml(item)}\n' for key, item in keys.items()) + "+++\n"
    if notation == "json":
        return json.dumps(keys, indent=2, ensure_ascii=rng.random() < 0.5) + "\n"
    style = {"default_flow_style": rng.choice([None, False, True]), "width": rng.choice([20, 80])}
    return f"---\n{yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, **style)}---\n"


def read(text):
    front = text.rpartition("\n\n")[0]
    return {"+": tomllib.loads, "-": yaml.safe_load, "{": json.loads}[text[0]](front.strip("+-") + "\n")


def every_letter(text):
    changed = {"z": "ā", "Z": "Ā"}
    return re.sub(r"(</?\w+/?>)|[A-Za-z]", lambda m: m[1] or changed.get(m[0], chr(ord(m[0]) + 1)), text)


@pytest.mark.parametrize("dialect", ["hugo", "jekyll", "docusaurus", "github"])
def test_no_setting_changes_when_the_model_changes_every_letter(docs, dialect):
    rng, sources = random.Random(dialect), {}
    docs.configure(dialect)
    docs.model.answer = every_letter
    for n in range(40):
        keys = [*settings(rng).items(), ("title", rng.choice(TITLES))]
        sources[n] = dict(rng.sample(keys, len(keys)))
        docs.write(f"docs/en/{n}.md", f"{written(rng, sources[n])}\nSome text.\n")
    docs.translate()
    for n, source in sources.items():
        translation = read(docs.read(f"docs/fr/{n}.md"))
        assert translation.pop("title") != source.pop("title")
        assert translation == source


@pytest.mark.parametrize(
    "line",
    ['"title" = "%s"', "hero = {text = '%s'}", 'hero."text" = "%s"', '["hero"]\ntext = "%s"',
     'note = """\n[x]\n"""\ntitle = "%s"', 'features = [\n  {title = "%s"},\n]'],
)  # fmt: skip
def test_toml_is_read_in_each_spelling(docs, line):
    docs.write(EN, f"+++\n{line % 'Lid care'}\n+++\n")
    docs.translate()
    assert docs.read(FR) == f"+++\n{line.replace(chr(39), chr(34)) % pseudo('Lid care')}\n+++\n"


def with_team(docs, *dropped):
    for name in "abcde":
        docs.write(f"docs/en/{name}.md", page("title: Lid", *dropped))
        docs.write(f"docs/fr/{name}.md", page("title: Couvercle", text="Ouvrez lentement le couvercle."))
    docs.translate()


@pytest.mark.parametrize(
    ("shown", "hidden"),
    [("unlisted: false", "unlisted: true"), ("noindex: no", "noindex: yes"), ("tier: free", "tier: staff"),
     ("date: 2020-01-01", "date: 2021-01-01"), ("search: {boost: 2}", "search: {exclude: true}")],
)  # fmt: skip
def test_a_key_that_the_team_drops_follows_when_it_has_another_value(docs, shown, hidden):
    with_team(docs, shown)
    docs.write("docs/en/same.md", page("title: Same", shown))
    docs.write("docs/en/new.md", page("title: Plans", hidden))
    docs.replace(EN, shown, hidden)
    docs.translate()
    assert shown not in docs.read("docs/fr/same.md") + docs.read("docs/fr/b.md")
    assert hidden in docs.read("docs/fr/new.md")
    assert docs.read(FR) == page("title: Couvercle", hidden, text="Ouvrez lentement le couvercle.")


@pytest.mark.parametrize("hand_edits", ["revise", "suggest"])
@pytest.mark.parametrize("key", ["draft: true", "published: false", "unlisted: true", "date: 2999-01-01"])
@pytest.mark.parametrize("theirs", ["", "---\ntitle: Couvercle\n---\n\n", "---\nKEY: null\n---\n\n"])
def test_a_persons_translation_is_hidden_once_its_source_is(docs, hand_edits, key, theirs):
    docs.configure("jekyll" if key.startswith(("published", "date")) else "docusaurus", hand_edits=hand_edits)
    docs.write(EN, page("title: Lid"))
    docs.write(FR, theirs.replace("KEY", key.partition(":")[0]) + "Ouvrez lentement le couvercle.\n")
    docs.translate()
    docs.write(EN, page("title: Lid", key))
    docs.translate()
    assert yaml.safe_load(key).items() <= yaml.safe_load(docs.read(FR).split("---\n")[1]).items()
    assert "Ouvrez lentement" in docs.read(FR)
    before = docs.files()
    docs.translate()
    assert docs.files() == before


def test_a_person_may_hide_a_translation_alone(docs):
    docs.write(EN, page("title: Lid", "draft: false"))
    docs.translate()
    docs.replace(FR, "false", "true")
    docs.replace(EN, "Lid", "Lids")
    docs.translate()
    assert "draft: true" in docs.read(FR)


@pytest.mark.parametrize(
    ("dialect", "line", "own"),
    [
        ("jekyll", "permalink: /lid/", "permalink: /fr/lid/"),
        ("jekyll", "redirect_from: ['/a', b]", "redirect_from: ['/fr/a', fr/b]"),
        ("github", "permalink: /:title/", "permalink: /fr/:title/"),
        ("hugo", "url: /lid/", "url: /fr/lid/"),
        ("hugo", "aliases: [/old/, near]", "aliases: [/../fr/old/, near]"),
        ("quarto", "aliases: [/old.html]", "aliases: [/fr/old.html]"),
        ("starlight", "slug: lid", "slug: fr/lid"),
        ("docusaurus", "slug: /lid", "slug: /lid"),
    ],
)
def test_a_translation_has_its_own_address(docs, dialect, line, own):
    docs.configure(files=[{"source": "docs", "target": "docs/{lang}/{path}", "dialect": dialect}])
    docs.write("docs/a.md", page(line))
    docs.translate()
    assert docs.read("docs/fr/a.md").splitlines()[1] == own


@pytest.mark.parametrize(
    ("config", "address"),
    [("_config.yml", "/fr/lid/"), ("docs/en/_config.yml", "/lid/"), ("README", "/lid/")],
)
def test_a_folder_beside_the_sources_keeps_the_address_unless_one_site_holds_both(docs, config, address):
    docs.configure("jekyll")
    docs.write(config, "title: Tea\n")
    docs.write(EN, page("permalink: /lid/"))
    docs.translate()
    assert f"permalink: {address}\n" in docs.read(FR)


@pytest.mark.parametrize(("plugin", "overlay"), [("jekyll-polyglot", False), ("jekyll-feed", True)])
def test_a_site_that_sets_languages_apart_itself_keeps_the_address(docs, plugin, overlay):
    docs.write("_config.yml", f"plugins: [{plugin}]\n")
    docs.configure(files=[docs.settings["files"][0] | {"overlay": overlay}])
    docs.write(EN, page("permalink: /lid/"))
    docs.translate()
    assert "permalink: /lid/" in docs.read(FR)


def test_a_tab_inside_a_plain_value_hides_no_other_key(docs):
    docs.write("docs/en/a.md", "---\nicon: M5,5\tc6,9\ntitle: Brew the tea\n---\n")
    docs.translate()
    assert docs.read("docs/fr/a.md") == f"---\nicon: M5,5\tc6,9\ntitle: {pseudo('Brew the tea')}\n---\n"
