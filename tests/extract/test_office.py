import io
import zipfile

import pytest
from citedb.pipeline import api
from citedb.pipeline.cli.parse_input import read_batches

from citedb.errors import InputError
from citedb.extract.document import extract
from citedb.extract.lines import RAISED
from citedb.extract.office import read_office
from citedb.records.signatures import OLD_OFFICE
from citedb.settings.extract import ExtractSettings
from tests.extract.printed import ABSTRACT, PROSE, REFERENCES, TITLE

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NUMBERING = """<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/>
<w:lvlText w:val="[%1]"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"""
NUMBERED = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
UP = '<w:vertAlign w:val="superscript"/>'


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def relations(**targets):
    rows = (f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(rows)}</Relationships>'


def docx(*blocks, notes=()):
    footnotes = "".join(f'<w:footnote w:id="{n}">{p(run(text))}</w:footnote>' for n, text in enumerate(notes, 1))
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relations(numbering="numbering.xml", footnotes="footnotes.xml"),
            "word/document.xml": f"<w:document {W}><w:body>{''.join(blocks)}</w:body></w:document>",
            "word/numbering.xml": f"<w:numbering {W}>{NUMBERING}</w:numbering>",
            "word/footnotes.xml": f"<w:footnotes {W}>{footnotes}</w:footnotes>",
        }
    )


def odt(body, styles=""):
    names = {"fo": "xsl-fo-compatible"} | {name: name for name in ("office", "text", "style")}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    content = f"""<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>
    <office:body><office:text>{body}</office:text></office:body></office:document-content>"""
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def rtf(*paragraphs):
    return (r"{\rtf1\ansi\ansicpg1252 " + r"\par ".join(paragraphs) + r"\par}").encode("cp1252")


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text.replace("&", "&amp;")}</w:t></w:r>'


def p(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def field(code, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{result}{end}"


def read(tmp_path, content, **settings):
    (tmp_path / "file").write_bytes(content)
    return extract(tmp_path / "file", ExtractSettings(**settings))


def texts(found):
    return [reference.text for reference in found.references]


FRONT = [
    p(run(TITLE, "<w:b/>")),
    p(run("Tomás Rivera"), run("a", UP), run(" and Mei Chen"), run("b", UP)),
    *(p(run(text)) for text in ("Abstract", ABSTRACT, "Introduction", *[PROSE * 4] * 8)),
]
PLAIN = [p(run(text)) for text in REFERENCES]
BRACKETED = [f"[{number}] {text}" for number, text in enumerate(REFERENCES, 1)]
ROWS = (f"<w:tr><w:tc>{p(run(f'[{n}]'))}</w:tc><w:tc>{entry}</w:tc></w:tr>" for n, entry in enumerate(PLAIN, 1))
LISTS = {
    "paragraphs": ("".join(PLAIN), REFERENCES),
    "automatic numbers": ("".join(p(NUMBERED, run(text)) for text in REFERENCES), BRACKETED),
    "Word's own": (f"<w:sdt><w:sdtContent><w:tbl>{''.join(ROWS)}</w:tbl></w:sdtContent></w:sdt>", BRACKETED),
    "Zotero's": (p(field("ADDIN ZOTERO_BIBL", "</w:p><w:p>".join(map(run, REFERENCES)))), REFERENCES),
    "soft breaks between": (p("<w:r><w:br/></w:r>".join(map(run, REFERENCES))), REFERENCES),
    "soft breaks within": (
        "".join(p(run(text), "<w:r><w:br/></w:r>", run("doi:10.5555/2020.1")) for text in REFERENCES),
        [f"{text} doi:10.5555/2020.1" for text in REFERENCES],
    ),
}


@pytest.mark.parametrize(("markup", "entries"), LISTS.values(), ids=LISTS)
def test_a_manuscript_is_a_paper_and_its_references_alone_are_a_list(tmp_path, markup, entries):
    citing = p(run("Rafts drift [1], [2], [3], [4]."))
    legend = p(run("Figure 1. Rafts at sea, 2019 to 2020."))
    paper = read(tmp_path, docx(*FRONT, citing, p(run("References")), markup, legend))
    assert (paper.status, paper.header["title"], texts(paper)) == ("paper", TITLE, entries)
    assert [name["family"] for name in paper.header["author"]] == ["Rivera", "Chen"]
    listed = read(tmp_path, docx(p(run("References")), markup))
    assert (listed.status, texts(listed)) == ("list", entries)


def test_footnotes_give_references_with_the_sentences_that_call_them(tmp_path):
    calls = (p(run(f"Raft {n} drifts."), f'<w:r><w:footnoteReference w:id="{n}"/></w:r>') for n in range(1, 5))
    found = read(tmp_path, docx(*FRONT, *calls, notes=REFERENCES[:4]))
    assert texts(found) == [f"{number} {text}" for number, text in enumerate(REFERENCES[:4], 1)]
    assert "Raft 2 drifts." in found.references[1].contexts[0].text


REVISED = {
    "docx": docx(
        p(
            run("Rafts", "<w:i/>"),
            "<w:del><w:r><w:delText> deleted</w:delText></w:r></w:del>",
            run(" hidden", "<w:vanish/>"),
            f"<w:ins>{run(' 55')}</w:ins><w:r><w:noBreakHyphen/></w:r>{run('63')}",
            field("ADDIN EN.CITE", run("7", UP)),
        )
    ),
    "odt": odt(
        """<text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>deleted</text:p>
        </text:deletion></text:changed-region></text:tracked-changes><text:p><text:span text:style-name="I"
        >Rafts</text:span><text:change text:change-id="c"/><office:annotation><text:p>comment</text:p
        ></office:annotation> 55-63<text:span text:style-name="U">7</text:span></text:p>""",
        """<style:style style:name="I" style:family="text"><style:text-properties fo:font-style="italic"/></style:style>
        <style:style style:name="U" style:family="text"><style:text-properties style:text-position="super 58%"/>
        </style:style>""",
    ),
    "rtf": rtf(r"{\i Rafts}{\deleted  deleted}{\v  hidden} 55\_63{\field{\*\fldinst ADDIN X}{\fldrslt\super 7}}"),
}


@pytest.mark.parametrize("kind", REVISED)
def test_the_text_is_what_would_be_printed(tmp_path, kind):
    (path := tmp_path / "file").write_bytes(REVISED[kind])
    [paragraph], _ = read_office(path, kind, ExtractSettings())
    assert (paragraph.text, paragraph.style) == ("Rafts 55-637", bytes(11) + bytes([RAISED]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (docx(), "holds no text"),
        (docx(p(run("a" * 2_000_000))), "unpacks to more than extract.max_file_mb"),
        (zipped({"[Content_Types].xml": "", "word/other.xml": ""}), "the docx file is damaged"),
        (rtf(*REFERENCES)[:-30], "cut off"),
        (OLD_OFFICE + bytes(600) + "WordDocument\0".encode("utf-16-le"), r"old \.doc format; save it as \.docx"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_names_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, max_file_mb=1)


def test_documents_are_read_in_archives_under_any_name_and_by_parse(tmp_path):
    members = {"a.zip": docx(*PLAIN), "b": odt("".join(f"<text:p>{text}</text:p>" for text in REFERENCES[:3]))}
    (tmp_path / "all.zip").write_bytes(zipped(members))
    rows = api.extract(tmp_path / "all.zip", settings=(settings := api.Settings(workers=1)))
    assert [(row["status"], len(row["references"])) for row in rows] == [("list", len(REFERENCES)), ("list", 3)]
    (tmp_path / "list.ris").write_bytes(rtf(*REFERENCES))
    assert [row["text"] for rows in read_batches(tmp_path / "list.ris", settings) for row in rows] == REFERENCES
