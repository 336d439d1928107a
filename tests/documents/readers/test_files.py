import pickle
import subprocess
import sys

import pytest

from bot.documents.readers import is_readable_name
from bot.documents.sources.source import Failed, Found
from tests.documents.readers.samples import (
    at,
    content_of,
    docx,
    items_of,
    paragraph,
    pdf,
    refusal_of,
    texts,
    xlsx,
    zipped,
)

SAMPLES = {
    "western": "Le café coûte 5 € et l’été, on déjeune à côté.",
    "czech": "Zaměstnanci mají nárok na pět týdnů dovolené, kterou čerpají po dohodě s vedoucím.",
    "polish": "Pracownicy mają prawo do urlopu, który należy uzgodnić z przełożonym wcześniej.",
    "turkish": "Çalışanlar yıllık izinlerini yöneticileriyle anlaşarak değiştirebilir ve kullanır.",
    "russian": "Сотрудники имеют право на отпуск, который нужно согласовать с руководителем.",
    "greek": "Οι εργαζόμενοι δικαιούνται άδεια, η οποία συμφωνείται με τον προϊστάμενο.",
    "japanese": "従業員は上司と相談して、年に二十五日の休暇を取ることができます。",
}


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *(("western", name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        ("czech", "cp1250"),
        ("polish", "cp1250"),
        ("turkish", "cp1254"),
        ("russian", "cp1251"),
        ("russian", "utf-16-le"),
        ("greek", "cp1253"),
        ("japanese", "cp932"),
        ("japanese", "utf-16"),
    ],
)
def test_text_is_read_in_the_encoding_it_was_saved_in(language, encoding):
    assert texts(content_of("a.txt", SAMPLES[language].encode(encoding))) == [SAMPLES[language]]


def test_a_stated_encoding_settles_text_too_short_to_guess():
    data = "Да".encode("koi8_r")
    assert texts(content_of("a.txt", data, "text/plain; charset=KOI8-R")) == ["Да"]
    assert texts(content_of("a.txt", data, legacy_encoding="koi8-r")) == ["Да"]
    assert texts(content_of("a.html", b"<meta charset=koi8-r><p>" + data)) == ["Да"]


def test_a_guessed_encoding_is_named_in_the_receipt():
    assert "guessed cp1251" in content_of("a.txt", SAMPLES["russian"].encode("cp1251")).warnings[0]
    assert content_of("a.txt", SAMPLES["russian"]).warnings == ()


def test_a_wrong_label_does_not_garble_utf8():
    assert texts(content_of("a.txt", "café", "text/plain; charset=ISO-8859-1")) == ["café"]


def test_a_stray_byte_costs_one_character_of_a_utf8_file():
    data = SAMPLES["russian"].encode() + b"\xff"
    assert texts(content_of("a.txt", data)) == [SAMPLES["russian"] + "\ufffd"]


def test_colour_codes_and_invisible_characters_are_dropped():
    assert texts(content_of("a.txt", "\x1b[32mre\u00adim\u200bburse\x1b[0m ﬁne")) == [
        "reimburse fine"
    ]


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("report.txt", pdf(at(72, 200, "Hello.")), "pdf"),
        ("download", docx(paragraph("Hello.")), "docx"),
        ("caps.csv", xlsx({"Caps": [["a", "b"]]}), "xlsx"),
        ("export.xls", "<html><body><table><tr><td>a<td>b</table>", "html"),
        ("https://a.example/blob/main/app.py?x=1", "<!doctype html><p>Hello.", "html"),
        ("https://a.example/index.php", "<title>Hi</title><p>Hello.", "html"),
        ("message", "From: a@example.com\nSubject: Hi\nMIME-Version: 1.0\n\nHello.", "email"),
        ("notes", "# Notes\n\nHello.", "markdown"),
        ("data", '{"a": 1}', "json"),
        ("data", "a;b\n1;2\n3;4\n", "csv"),
        ("deploy", "#!/bin/sh\nmake", "code"),
        ("NOTES.MD", "Hello.", "markdown"),
        ("letter", "Dear Ana, hello.\nYes, I know.\nWell, bye.\n", "text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_the_type_is_told_from_the_content(name, data, kind):
    media_type = "text/html" if name.startswith("https") else "application/octet-stream"
    assert content_of(name, data, media_type).type == kind


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("policy.pdf", b"<!DOCTYPE html><title>Sign in</title>", "web page, not a PDF"),
        ("a.txt", b" \n", "no text"),
        ("a.xlsx", b"", "empty"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0", "picture"),
        ("a.txt", bytes(range(256)) * 4, "not in a format"),
        ("a.docx", docx(paragraph("Hello."))[:200], "cut short"),
        ("a.docx", docx("<w:p><w:r"), "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as DOCX"),
        ("a.odt", zipped({"mimetype": "x", "content.xml": "<a/>"}), "OpenDocument"),
        ("a.zip", zipped({"a.pages": zipped({"Index/Document.iwa": "x"})}), "iWork"),
        ("a.zip", zipped({"logo.png": "x"}), "no document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, data, cause):
    assert cause in refusal_of(name, data)


def test_a_file_over_the_size_limit_is_refused_with_the_setting():
    data = "word " * 220_000
    assert "FOOTNOTE_MAX_FILE_MB" in refusal_of("a.txt", data, max_file_mb=1)
    assert "FOOTNOTE_MAX_FILE_MB" in refusal_of("a.zip", zipped({"a.txt": data}), max_file_mb=1)


def test_one_bad_member_does_not_stop_a_zip():
    members = {
        "good.md": "Hello.",
        "nul.pdf": pdf(at(72, 200, "A\0B")),
        "truncated.pdf": pdf(at(72, 200, "Hello."))[:200],
        "inner.zip": zipped({"../../deep.txt": "Deep."}),
        "__MACOSX/._good.md": "x",
        ".git/config.txt": "x",
        "logo.png": "x",
    }
    items = items_of("a.zip", zipped(members))

    assert {item.source: type(item) for item in items} == {
        "a.zip/good.md": Found,
        "a.zip/nul.pdf": Found,
        "a.zip/truncated.pdf": Failed,
        "a.zip/inner.zip/deep.txt": Found,
    }
    assert pickle.loads(pickle.dumps(items)) == items


def test_zips_nested_too_deep_are_refused():
    data = zipped({"b.zip": zipped({"a.txt": "Hello."})})
    assert "FOOTNOTE_MAX_ZIP_DEPTH" in refusal_of("a.zip", data, max_zip_depth=1)
    assert texts(content_of("a.zip", data, max_zip_depth=2)) == ["Hello."]


def test_inner_zips_share_the_limit_on_unpacked_size():
    inner = zipped({"a.txt": "Hello.", "padding.bin": b"\0" * 600_000})
    first, second = items_of("a.zip", zipped({"1.zip": inner, "2.zip": inner}), max_unpacked_mb=1)
    assert isinstance(first, Found)
    assert "FOOTNOTE_MAX_UNPACKED_MB" in second.error


def test_a_zip_with_a_password_is_refused_as_encrypted():
    data = bytearray(zipped({"a.txt": "Hello."}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "encrypted" in refusal_of("a.zip", bytes(data))


def test_folders_skip_pictures_generated_files_and_lock_files():
    names = ["A.PDF", "docs/README", "old.doc", "a.png", "a.min.js", "~$a.docx", ".env", "id_rsa"]
    assert list(filter(is_readable_name, names)) == ["A.PDF", "docs/README", "old.doc"]


def test_importing_the_readers_loads_no_parser():
    script = (
        "import sys, bot.documents.readers, bot.documents.chunking;"
        "print({'lxml', 'pypdfium2', 'liteparse', 'office_oxide', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
