import io
import os
import sys

import pytest
from citedb.pipeline.cli.parse_input import read_batches

from citedb.errors import InputError
from citedb.records.encoding import code_page, decode
from citedb.settings.root import Settings

ENGLISH = "Smith, J. (2001). The life of cats. Cat Studies, 12, 34-56.\n"
CZECH = "Dvořák, Jiří; Vlček, Přemysl. Vliv počasí na růst včel a čmeláků v Čechách"
RUSSIAN = "Иванов И. И. Теория вероятностей и её приложения. Москва"
CHINESE = "王明. 中国古代文学研究的回顾与展望. 北京大学学报"


@pytest.mark.parametrize("before", ["", ENGLISH * 2000], ids=["at once", "late"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("é", "cp1252"),
        ("„Maß“", "cp1252"),
        ("treatment-naïve, 28±7days", "cp1252"),
        ("Hélène Muñoz, Søren Kierkegaard and Benoît’s 1990–2024 ×", "cp1252"),
        ("———. 2003. Faster—performance of “cats”", "cp1252"),
        ("———. 2003. “Müller”", "cp1252"),
        ("Copyright © 2020 ©The Authors. 5\xa0kPa.\xa0 at 37°C ± 2 µm", "cp1252"),
        (CZECH, "cp1250"),
        ("Yılmaz, Çağrı; Doğan, Ayşe. Sıcaklığın ve ışığın bal arılarının gelişimine karşı etkisi", "cp1254"),
        (RUSSIAN, "cp1251"),
        (CHINESE, "gbk"),
        ("山田太郎. 日本語の文法についての研究. 東京", "shift_jis"),
        *((CZECH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le")),
    ],
)
def test_encodings_are_recognised(before, text, encoding):
    assert decode((before + text).encode(encoding)) == before + text


def test_a_character_may_straddle_what_is_read_at_once():
    for length in (65_535, 131_071):
        assert decode(b"a" * length + "é".encode()) == "a" * length + "é"
    assert decode(f"{CHINESE}\n".replace(" ", "").encode("gbk").replace(b"\n", b"") * 200).startswith("王明")


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("Müller, José; García, Björn", "mac-roman", "MacRoman"),
        ("Dvořák, Jiří", "cp1250", "Windows-1250"),
        ("Yılmaz, A.", "cp1254", "windows-1254"),
        ("Þórðarson, Guðni", "cp1252", "latin1"),
    ],
)
def test_a_doubt_names_a_word_and_a_name_settles_it(text, encoding, name):
    with pytest.raises(InputError, match=r"in doubt: as .*, a word reads '.*--encoding"):
        decode(text.encode(encoding))
    assert decode(text.encode(encoding), name) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_name_does_not_garble_unicode(encoding):
    assert decode(CZECH.encode(encoding), "cp1251") == CZECH


def test_stray_western_bytes_in_utf8():
    assert decode(f"{CHINESE} ".encode() + "Müller’s".encode("cp1252")) == f"{CHINESE} Müller’s"


def test_utf8_that_is_cut_short_or_padded_stays_utf8():
    assert decode("Jiří Dvořák".encode()[:-2]).startswith("Jiří Dvoř")
    assert decode(CZECH.encode() + bytes(500)).startswith(CZECH)


@pytest.mark.parametrize("declaration", ['<?xml version="1.0" encoding="ISO-8859-2"?>', "<meta charset=iso-8859-2>"])
def test_a_declaration_names_a_code_page_that_statistics_would_miss(declaration):
    text = f"{declaration}<name>Hajič</name>"
    assert decode(text.encode("iso8859_2"), "cp1251") == decode(text.encode()) == text


def test_a_declaration_of_no_text_encoding_is_passed_over():
    assert decode("<meta charset=hex>Müller".encode("cp1252")) == "<meta charset=hex>Müller"


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13", "unicode_escape", "cp037"])
def test_only_text_encodings_can_be_named(name):
    with pytest.raises(ValueError, match="not a known encoding"):
        code_page(name)


def test_a_pipe_is_judged_as_its_lines_arrive(monkeypatch):
    outlet, inlet = os.pipe()
    with os.fdopen(outlet, "rb") as source, os.fdopen(inlet, "wb", buffering=0) as sink:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
        batches = read_batches(None, Settings())
        for line in (ENGLISH.strip(), CZECH):
            sink.write(f"{line}\n".encode("cp1250"))
            assert [row["text"] for row in next(batches)] == [line]
