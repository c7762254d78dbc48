import pytest

from rescue_core.errors import InputError
from rescue_core.files import read_json, read_text, write_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "équipe 1.txt"
    path.write_bytes(f"café{line_end}thé".encode(encoding))
    assert read_text(path, 100) == "café\nthé"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"a": 1,\n', "line 2"),
        (b"\x89PNG\0", "not a text file"),
        (b"[" * 90_000, "nested too deeply"),
        (b"9" * 9000, "too many digits"),
        (b" " * 100_001, "limit of 100,000 bytes"),
    ],
    ids=["empty", "cut", "binary", "deep", "long number", "large"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json: .*{cause}"):
        read_json(tmp_path / "bad.json", 100_000)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="taken: cannot be written"):
        write_text(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
