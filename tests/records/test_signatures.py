import zipfile

import pytest

from citedb.extract.archives import is_archive
from citedb.records.signatures import OLD_OFFICE, office_kind


@pytest.mark.parametrize(
    ("members", "kind"),
    [
        ({"[Content_Types].xml": "", "word/document.xml": "", "word/embeddings/chart.xlsx": ""}, "docx"),
        ({"[Content_Types].xml": "", "xl/workbook.xml": ""}, "xlsx"),
        ({"[Content_Types].xml": "", "ppt/presentation.xml": ""}, "other"),
        ({"mimetype": "application/vnd.oasis.opendocument.text"}, "odt"),
        ({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}, "ods"),
        ({"mimetype": "application/epub+zip"}, "other"),
        ({"word/notes.txt": ""}, None),
    ],
)
def test_a_zipped_office_file_is_known_by_its_members_and_is_no_archive(tmp_path, members, kind):
    with zipfile.ZipFile(path := tmp_path / "file", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    assert (office_kind(path), is_archive(path)) == (kind, kind is None)


@pytest.mark.parametrize(
    ("streams", "kind"),
    [(["WordDocument", "Workbook"], "doc"), (["Workbook"], "xls"), (["EncryptedPackage"], "encrypted"), ([], "other")],
)
def test_an_old_office_file_is_known_by_its_streams(tmp_path, streams, kind):
    header = (OLD_OFFICE.ljust(30, b"\0") + b"\x09").ljust(512, b"\0")
    directory = b"".join(name.encode("utf-16-le").ljust(128, b"\0") for name in ["Root Entry", *streams])
    (path := tmp_path / "file").write_bytes(header + directory)
    assert office_kind(path) == kind
