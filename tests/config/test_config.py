import json

import jsonschema
import pytest

from para_bot.config import load_config, parse_yaml
from para_bot.config.json_schema import json_schema
from para_bot.errors import UsageError
from para_bot.quality.rules import RULES

FILES = "files:\n  - source: docs/en\n    target: docs/{lang}/{path}\n"
SCHEMA = json_schema(rule.id for rule in RULES)
CLEAN = f"languages: [fr, no]\n{FILES}anchors: false\nstyle: {{tone: formal}}\n"


@pytest.fixture
def load(tmp_path):
    def load(content, **env):
        (tmp_path / ".para.yml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(tmp_path, env)

    return load


def elsewhere(repository, ref="", languages="[fr]"):
    entry = {"source": "docs", "target": "docs/{path}", "repository": repository, "ref": ref}
    return f"languages: {languages}\nfiles: [{json.dumps(entry)}]"


@pytest.mark.parametrize(
    "repository",
    [
        "reactjs/react.dev",
        "https://forge.example:8443/group/acme/docs.git",
        "ssh://git@forge.example:2222/acme/docs.git",
        "git@forge.example:acme/docs.git",
        "file:///srv/docs",
        "../my docs",
    ],
)
def test_a_source_elsewhere_needs_no_lang_in_its_target(load, repository):
    assert load(elsewhere(repository, "release/1.0")).files[0].repository == repository


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (elsewhere("acme/docs", languages="[fr, de]"), "since there are several languages"),
        (elsewhere("acme/docs", languages="[en]"), "already stands for the source language"),
        (elsewhere("acme/docs", 1.5), "Put quotes around it"),
        (elsewhere("", "main"), "Name that as `repository`"),
        (elsewhere("https://ana:secret@forge.example/a/b"), "holds a login"),
        (elsewhere("https://secret@forge.example/a/b"), "holds a login"),
        (elsewhere("ssh://ana:secret@forge.example/a/b"), "holds a login"),
        (elsewhere("https://forge.example/a/b?token=secret"), "must be `owner/name`"),
        *(
            (elsewhere(name), "must be `owner/name`")
            for name in ("docs", "a/..", "--depth=1", "-a/b", "ext::true", "s3://a/b", "ssh://-v/a", "a/b\nc")
        ),
        *(
            (elsewhere("acme/docs", ref), "Name a branch, a tag or a commit")
            for ref in ("--all", "+main", "a:b", "v*", "a..b", "main~1", "a\nb", "main@{1}", "a/")
        ),
    ],
)
def test_a_repository_and_a_ref_can_be_nothing_else(load, text, message):
    with pytest.raises(UsageError, match=message) as error:
        load(text)
    assert "secret" not in str(error.value)


def test_no_is_norwegian(load):
    assert (
        list(load(CLEAN).languages)
        == list(load(f"languages:\n  fr:\n  no: {{toc: no}}\n{FILES}").languages)
        == ["fr", "no"]
    )


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        f"---\n# Ours\n\n{CLEAN}\n\nglossary:\n",
        CLEAN.replace("[fr, no]", "fr, no").replace("false", "Off").replace("{tone: formal}", "Formal"),
        CLEAN.replace("docs/en", ".\\docs\\en\\").replace("anchors", "Anchors"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "validator: {treshold: 3}", "unknown key `validator.treshold`. Did you mean `threshold`?"),
        (
            CLEAN.replace("target:", "dialect: mkdoc\n    target:"),
            "`files[0].dialect` cannot be `mkdoc`. Did you mean `mkdocs`?",
        ),
        (CLEAN.replace("false", "flase"), "`anchors` cannot be `flase`. Did you mean `false`?"),
        (CLEAN + "validator: {threshold: 101}", "`validator.threshold`: expected `int` <= 100"),
        (CLEAN + "anchors: true", "line 7: not valid YAML: `anchors` is there twice"),
        (CLEAN.replace("  - source", "\t- source"), "not tabs"),
        (CLEAN.replace("docs/{lang}/{path}", "{lang}/{path}"), "Put quotes around"),
        (CLEAN.replace(": [", ":\xa0["), "no-break space"),
        (FILES, "missing the key `languages`"),
        ("", "missing the key"),
        (CLEAN.replace("fr,", "French,"), "`French` is not a language code"),
        (CLEAN.replace("fr,", "en,"), "already stands for the source language"),
        (CLEAN.replace("{path}", "{paht}"), "Did you mean `path`?"),
        (CLEAN.replace("{path}", "{path"), "brace"),
        (CLEAN.replace("/{path}", ""), "needs `{path}` or `{stem}`"),
        (CLEAN.replace("{lang}", "fr"), "needs `{lang}`"),
        (CLEAN.replace("docs/{", "../{"), "inside the repository"),
        (CLEAN.replace("docs/{", ".git/{"), "inside the repository"),
        (CLEAN + "glossary: /etc/passwd", "inside the repository"),
        (CLEAN + "model: {url: 'localhost:11434'}", "Write it like http://localhost:11434"),
        (CLEAN + "model: {api_key_env: GITHUB_TOKEN}", "the model server's own key"),
        ((CLEAN + "# é").encode("cp1252"), "Save it as UTF-8"),
        (CLEAN + "#" * 200_000, "larger than"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_mistake_names_the_file_the_key_and_the_remedy(load, text, message):
    with pytest.raises(UsageError) as error:
        load(text)
    assert str(error.value).startswith(".para.yml")
    assert message in str(error.value)


def test_a_password_in_a_url_is_refused_and_not_repeated(load):
    with pytest.raises(UsageError, match="holds a password") as error:
        load(CLEAN + "model: {url: 'http://me:hunter2@localhost'}")
    assert "hunter2" not in str(error.value)


def test_roles_inherit_the_model_but_no_key_goes_to_another_server(load):
    text = (
        CLEAN
        + "model: {name: a, concurrency: 2}\nvalidator: {judge: b, corrector: {url: 'http://127.0.0.2'}}"
    )
    config = load(text, PARA_MODEL_URL="http://127.0.0.1:1, http://127.0.0.1:2")
    judge, corrector = config.judge("fr"), config.corrector("fr")
    assert (judge.name, judge.concurrency, len(judge.url), judge.api_key_env) == ("b", 2, 2, "PARA_API_KEY")
    assert (corrector.name, corrector.url, corrector.api_key_env) == ("a", ("http://127.0.0.2",), "")


def test_the_schema_takes_the_short_forms_and_refuses_mistakes():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    valid = jsonschema.Draft202012Validator(SCHEMA).is_valid
    for more in ("", "model: gemma", "model: {url: 'http://a'}", "validator: {judge: big}"):
        assert valid(parse_yaml(CLEAN + more, ""))
    assert valid(parse_yaml(f"languages:\n  fr:\n  de: {{style: formal}}\n{FILES}", ""))
    for more in ("modle: x", "mode: fast", "validator: {threshold: 101}"):
        assert not valid(parse_yaml(CLEAN + more, ""))


def test_the_schema_takes_the_ids_of_the_rules_and_no_other():
    valid = jsonschema.Draft202012Validator(SCHEMA).is_valid
    least = parse_yaml(CLEAN, "")
    assert set(SCHEMA["properties"]["checks"]["properties"]) == {
        "cut_off",
        *(rule.id for rule in RULES),
    }
    assert valid(least | {"checks": {"language": False}})
    assert not valid(least | {"checks": {"langauge": False}})
