import pytest

from prompt2loop.decoding import decode, read_text
from prompt2loop.records import InputError
from tests.logs.reading import read

TEXT = "Say “déjà vu” – twice.\r\nThen stop.\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_each_encoding_gives_the_same_text(codec):
    assert decode(TEXT.encode(codec), "prompt.md") == TEXT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1251", "Ваш заказ уже в пути"),
        ("gbk", "您的订单已经发货"),
        ("shift_jis", "ご注文の商品は発送されました"),
        ("cp949", "주문하신 상품이 발송되었습니다"),
        ("cp1253", "Η παραγγελία σας έχει σταλεί"),
        ("cp1252", "Votre colis a été expédié très tôt"),
        (
            "cp1252",
            "It’s here",
        ),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 30_000])
def test_a_log_in_a_legacy_encoding_is_read_right_and_says_so(codec, text, plain_rows):
    runs, file = read(("input,output\n" + "Where?,Here.\n" * plain_rows + f"{text},{text}\n").encode(codec))
    assert runs[-1].output == text
    assert "not in UTF-8" in file.notes[0]


def test_a_log_cut_inside_a_character_is_still_utf8():
    assert [run.output for run in read("input,output\nOù?,Zürich\nEt?,東京".encode()[:-1])[0]] == ["Zürich", "東\ufffd"]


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


@pytest.mark.parametrize("text", ["✅ ✅", "€12", "├── src\n│   └── é.py", "<meta charset=windows-1252>Café"])
def test_utf8_is_utf8_however_odd_and_whatever_it_quotes(text):
    assert decode(text.encode(), "prompt.md") == text
