import gzip
import io
import random
import tarfile
import zipfile

import pytest

from citedb.errors import InputError
from citedb.extract.archives import is_archive, unpack
from citedb.settings.extract import ExtractSettings


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def run(content, name="in.zip", **settings):
        (tmp_path / name).write_bytes(content)
        members = unpack(tmp_path / name, tmp_path / "out", ExtractSettings(**settings))
        assert all(member.path.resolve().is_relative_to(tmp_path / "out") for member in members if member.path)
        return {member.name: member.problem or member.path.read_bytes() for member in members}

    return run


def test_nested_archives_give_their_files(unpacked):
    files = {"a.pdf": b"A", "d/": b"", "__MACOSX/._a.pdf": b"", "d/b.tgz": gzip.compress(tarred({"b.bib": b"B"}))}
    assert unpacked(zipped(files)) == {"a.pdf": b"A", "d/b.tgz/b.tar/b.bib": b"B"}
    assert unpacked(gzip.compress(b"P"), "paper.ps.GZ") == {"paper.ps": b"P"}


def test_names_cannot_leave_the_folder_or_collide(unpacked, tmp_path):
    files = {"../../a.pdf": b"1", f"{tmp_path}/a.pdf": b"2", "x/..": b"3", "n" * 400: b"4"}
    assert unpacked(zipped(files)) == files
    assert not (tmp_path / "a.pdf").exists()


def test_a_bomb_costs_only_itself(unpacked):
    zeros = bytes(40 << 20)
    found = unpacked(zipped({"bomb": zeros, "bomb.gz": gzip.compress(zeros), "a.pdf": b"A"}))
    assert "bomb does" in found["bomb"]
    assert "bomb does" in found["bomb.gz/bomb"]
    assert found["a.pdf"] == b"A"


def test_limits_of_depth_size_and_count(unpacked):
    assert "nested more than 1" in unpacked(zipped({"b.zip": zipped({"a": b"A"})}), archive_max_depth=1)["b.zip"]
    assert "more than 1 MB" in unpacked(zipped({"a": bytes(2 << 20)}), archive_max_mb=1)["a"]
    with pytest.raises(InputError, match="more than 2 files"):
        unpacked(zipped(dict.fromkeys("abc", b"")), archive_max_members=2)


def test_a_damaged_member_costs_only_itself(unpacked):
    found = unpacked(zipped({"a.gz": gzip.compress(b"A" * 99)[:-9], "b.zip": b"PK\x03\x04", "c": b"C"}))
    assert "cannot be unpacked" in found["a.gz/a"]
    assert "damaged" in found["b.zip"]
    assert found["c"] == b"C"


def test_office_files_are_not_archives(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"[Content_Types].xml": b"", "word/document.xml": b""}))
    (tmp_path / "b.docx").write_bytes(zipped({"a.pdf": b""}))
    assert not is_archive(tmp_path / "a.zip")
    assert is_archive(tmp_path / "b.docx")


def test_random_damage_gives_members_or_a_cause(unpacked):
    rng, outcomes = random.Random(0), set()
    for whole in zipped({"a.pdf": b"A" * 50, "b.gz": gzip.compress(b"B")}), tarred({"a": b"A", "b": b"B"})[:2048]:
        for _ in range(150):
            content = bytearray(whole)
            content[rng.randrange(len(content))] = rng.randrange(256)
            try:
                outcomes.add(bool(unpacked(content)))
            except InputError:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_archives_at_the_limits_are_read(unpacked):
    assert unpacked(zipped({"b.zip": zipped({"a": b"A"})}), archive_max_depth=2) == {"b.zip/a": b"A"}
    assert len(unpacked(zipped({"a": bytes(1 << 20)}), archive_max_mb=1)["a"]) == 1 << 20
    assert len(unpacked(zipped(dict.fromkeys("ab", b"")), archive_max_members=2)) == 2


def test_the_ratio_counts_only_past_32_megabytes(unpacked):
    found = unpacked(zipped({"within": bytes(32 << 20), "past": bytes((32 << 20) + 1)}))
    assert len(found["within"]) == 32 << 20
    assert "more than 250 times" in found["past"]
