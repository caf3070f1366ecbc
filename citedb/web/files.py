"""Stored documents, which are strangers' content and so never run as part of the site."""

import re
from pathlib import Path
from urllib.parse import unquote

from fastapi import APIRouter
from fastapi.responses import FileResponse
from sqlalchemy import Connection

from citedb.records import signatures
from citedb.records.text import printable
from citedb.settings.root import Settings
from citedb.store.files import files_folder, kept_path
from citedb.store.read.browsing_lists import held_file
from citedb.store.read.ids import NotFoundError
from citedb.web.site import Db, Id, TheSite

router = APIRouter(tags=["Documents"])

_SHA256 = re.compile("[0-9a-f]{64}")


def file_name(uri: str) -> str:
    name = re.split(r"[/\\]", uri.rstrip("/"))[-1]
    return " ".join(printable(unquote(name) if "://" in uri else name).split()) or "document"


def stored_copy(connection: Connection, settings: Settings, sha256: str | None) -> Path | None:
    if sha256 is None or not _SHA256.fullmatch(sha256):
        return None
    path = kept_path(files_folder(connection, settings.db, settings.files), sha256)
    return path if path.is_file() and not path.is_symlink() else None


def is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return signatures.is_pdf(file.read(1024))


@router.get("/documents/{document_id}/file", response_class=FileResponse)
def stored_file(document_id: Id, connection: Db, site: TheSite) -> FileResponse:
    """The stored copy of a document. A PDF opens in the browser's viewer; anything else is a download."""
    uri, sha256 = held_file(connection, document_id)
    path = stored_copy(connection, site.settings, sha256)
    if path is None:
        raise NotFoundError(f"no copy of document d{document_id} is stored")
    name = file_name(uri)
    if not is_pdf(path):
        policy = {"Content-Security-Policy": "sandbox; default-src 'none'"}
        return FileResponse(path, headers=policy, media_type="application/octet-stream", filename=name)
    # A sandbox can stop a browser's PDF viewer, which itself keeps the document apart from the site.
    return FileResponse(
        path,
        headers={"Content-Security-Policy": "script-src 'none'; frame-ancestors 'none'"},
        media_type="application/pdf",
        filename=name if name.lower().endswith(".pdf") else f"{name}.pdf",
        content_disposition_type="inline",
    )
