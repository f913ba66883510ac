import pytest

from para_bot.errors import UsageError
from para_bot.translate.prompts import load_prompts


def test_an_override_replaces_one_role_however_it_was_saved(tmp_path):
    (tmp_path / "README.md").write_text("Notes, at $5.")
    (tmp_path / "translator.txt").write_bytes(b"Into $target, for $$5.\n$style\nBe brief.\n")
    clean = load_prompts(tmp_path)
    (tmp_path / "translator.txt").write_bytes(b"\xef\xbb\xbfInto $target, for $$5.\r\n$style\r\nBe brief.")
    assert load_prompts(tmp_path).fingerprint == clean.fingerprint != load_prompts(None).fingerprint
    assert clean.fill("translator", target="$source", style="") == "Into $source, for $5.\nBe brief."
    assert clean.texts["judge"] == load_prompts(None).texts["judge"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("translate.txt", b"Go.", "Did you mean translator.txt"),
        ("judge.md", b"Go.", "Did you mean judge.txt"),
        ("judge.txt", b"Into $language.", r"unknown placeholder \$language. This prompt may use \$source"),
        ("judge.txt", b"Costs 5 $.", r"write \$\$ for a dollar sign"),
        ("judge.txt", b"Into {target}.", r"write \$target, not \{target\}"),
        ("judge.txt", b" \n", "is empty"),
        ("judge.txt", "Go.".encode("utf-16"), "Save it as UTF-8"),
        ("single.txt", b"Into $target.", r"needs \$text"),
    ],
)
def test_a_bad_override_is_named_with_its_remedy(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=f"{name}: .*{message}"):
        load_prompts(tmp_path)


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="is not a folder"):
        load_prompts(tmp_path / "absent")
