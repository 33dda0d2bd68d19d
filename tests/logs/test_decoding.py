import pytest

from prompt2loop.decoding import decode, read_text
from prompt2loop.records import InputError

TEXT = "Say “déjà vu” – twice.\r\nThen stop.\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_each_encoding_gives_the_same_text(codec):
    assert decode(TEXT.encode(codec), "prompt.md") == TEXT


def test_windows_text_appended_to_utf8_keeps_both():
    assert decode("Zürich 東京\n".encode() + "café\n".encode("cp1252"), "a") == "Zürich 東京\ncafé\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\xef\xbb\xbf \n", "empty"), (bytes(range(256)) * 4, "binary"), (b"%PDF-1.7 a", "a PDF")],
)
def test_what_is_no_text_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=f"notes.txt is .*{cause}"):
        decode(data, "notes.txt")


def test_a_bad_path_is_refused_with_the_cause(tmp_path):
    for path, cause in [(tmp_path / "gone.md", "does not exist"), (tmp_path, "is a folder"), ("A\nB", "got text")]:
        with pytest.raises(InputError, match=cause):
            read_text(path)
