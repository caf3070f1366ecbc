"""The preamble and the title matter of each layout."""

from collections.abc import Callable
from typing import Any, NamedTuple

from citedb.extract.lines import Label
from training.line_corpus.content import Content, printable

_FONTS = (
    "lmodern",
    "mathptmx",
    "mathptmx",
    "mathptmx",
    "mathpazo",
    "charter",
    "helvet",
    "helvet",
    "bookman",
    "newcent",
)
_PACKAGES = "\\usepackage[T1]{fontenc}"


class Front(NamedTuple):
    """The header's fields as TeX."""

    title: str
    authors: list[str]
    affiliations: list[str]
    abstract: str
    keywords: str

    def placed(self) -> list[tuple[str, str]]:
        """Each author with an affiliation."""
        return [(name, self.affiliations[n % len(self.affiliations)]) for n, name in enumerate(self.authors)]


def make_front(content: Content) -> Front:
    rng = content.rng
    authors = [content.person() for _ in range(rng.choice((1, 1, 2, 2, 3, 3, 4, 6)))]
    header: dict[str, Any] = {
        "title": printable(content.record()["title"]).rstrip(".") or "Untitled",
        "authors": authors,
        "affiliations": rng.sample(content.sources.affiliations, rng.randint(1, min(3, len(authors)))),
        "abstract": content.sentences(3, 7),
        "keywords": [content.phrase(2).lower() for _ in range(rng.randint(3, 5))],
    }
    content.header = header
    return Front(
        content.say(Label.HEADER, header["title"]),
        [content.say(Label.HEADER, f"{author['given']} {author['family']}") for author in authors],
        [content.say(Label.HEADER, affiliation) for affiliation in header["affiliations"]],
        content.say(Label.HEADER, header["abstract"]),
        content.say(Label.HEADER, ", ".join(header["keywords"])),
    )


def _opening(options: str, name: str, preamble: str = "") -> str:
    return f"\\documentclass[{options}]{{{name}}}{_PACKAGES}{preamble}\n\\begin{{document}}"


def _within(environment: str, text: str) -> str:
    return f"\\begin{{{environment}}}{text}\\end{{{environment}}}\n"


def _ieee(content: Content, front: Front) -> str:
    options = content.rng.choice(("conference", "conference", "journal", "journal,compsoc"))
    blocks = " \\and ".join(
        f"\\IEEEauthorblockN{{{name}}}"
        f"\\IEEEauthorblockA{{\\parbox[t]{{{15 / len(front.authors):.1f}cm}}{{\\centering {place}}}}}"
        for name, place in front.placed()
    )
    byline = (
        blocks if options == "conference" else f"{', '.join(front.authors)}\\thanks{{{'. '.join(front.affiliations)}.}}"
    )
    return (
        f"{_opening(options, 'IEEEtran')}\\title{{{front.title}}}\\author{{{byline}}}\\maketitle"
        + _within("abstract", front.abstract)
        + _within("IEEEkeywords", front.keywords)
    )


def _acm(content: Content, front: Front) -> str:
    authors = "".join(
        f"\\author{{{name}}}\\affiliation{{\\institution{{{place}}}\\country{{~}}}}" for name, place in front.placed()
    )
    return (
        _opening(
            content.rng.choice(("sigconf", "sigconf", "acmsmall", "sigplan")),
            "acmart",
            "\\usepackage{lmodern,mathptmx}",
        )
        + f"\\title[{content.say(Label.FURNITURE, content.phrase(5))}]{{{front.title}}}{authors}"
        + _within("abstract", front.abstract)
        + f"\\keywords{{{front.keywords}}}\\maketitle"
    )


def _lncs(content: Content, front: Front) -> str:
    authors = " \\and ".join(
        f"{name}\\inst{{{n % len(front.affiliations) + 1}}}" for n, name in enumerate(front.authors)
    )
    places = " \\and ".join(front.affiliations)
    return (
        _opening("runningheads", "llncs", "\\usepackage{lmodern}")
        + f"\\title{{{front.title}}}\\titlerunning{{{content.say(Label.FURNITURE, content.phrase(5))}}}"
        + f"\\author{{{authors}}}\\authorrunning{{{front.authors[0]}}}\\institute{{{places}}}\\maketitle"
        + _within("abstract", f"{front.abstract}\\keywords{{{front.keywords}}}")
    )


def _elsevier(content: Content, front: Front) -> str:
    authors = "".join(f"\\author[{n % len(front.affiliations)}]{{{name}}}" for n, name in enumerate(front.authors))
    places = "".join(f"\\address[{n}]{{{place}}}" for n, place in enumerate(front.affiliations))
    matter = f"\\title{{{front.title}}}{authors}{places}"
    matter += _within("abstract", front.abstract) + _within("keyword", front.keywords)
    options = content.rng.choice(("5p,times,twocolumn", "3p,times,twocolumn", "3p,times", "review,times"))
    return _opening(options, "elsarticle") + _within("frontmatter", matter)


def _revtex(content: Content, front: Front) -> str:
    options = content.rng.choice(("aps,prl,reprint", "aps,prb,reprint", "aip,jcp,reprint", "aps,pre,preprint"))
    authors = "".join(f"\\author{{{name}}}\\affiliation{{{place}}}" for name, place in front.placed())
    del content.header["keywords"]
    return (
        _opening(f"{options},superscriptaddress", "revtex4-2", "\\usepackage{lmodern}")
        + f"\\title{{{front.title}}}{authors}{_within('abstract', front.abstract)}\\maketitle"
    )


def _ams(content: Content, front: Front) -> str:
    authors = "".join(f"\\author{{{name}}}\\address{{{place}}}" for name, place in front.placed())
    content.said[Label.BODY] += content.header.pop("affiliations")
    return (
        _opening(content.rng.choice(("10pt", "11pt")), "amsart", "\\usepackage{lmodern}")
        + f"\\title[{content.say(Label.FURNITURE, content.phrase(4))}]{{{front.title}}}{authors}"
        + f"\\keywords{{{front.keywords}}}{_within('abstract', front.abstract)}\\maketitle"
    )


def _page(content: Content, options: str, margins: tuple[float, float], spread: float, preamble: str = "") -> str:
    """A layout of no particular publisher's."""
    rng, font = content.rng, content.rng.choice(_FONTS)
    head, foot = (content.say(Label.FURNITURE, content.phrase(6)) for _ in range(2))
    heading = rng.choice(
        ("\\large\\bfseries", "\\bfseries", "\\bfseries", "\\itshape", "\\centering\\bfseries", "\\scshape")
    )
    paragraphs = rng.choice(("", "", "\\parindent0pt\\parskip.7em", "\\parindent2.5em"))
    return _opening(
        options,
        "article",
        f"\\usepackage{{{font}}}\\usepackage[margin={rng.uniform(*margins):.1f}cm,top=2.6cm,bottom=2.6cm]{{geometry}}"
        + "\\renewcommand\\familydefault\\sfdefault" * (font == "helvet")
        + "\\usepackage{fancyhdr,multicol}\\pagestyle{fancy}\\fancyhf{}"
        + f"\\fancyhead[{rng.choice('LC')}]{{\\small {head}}}"
        + rng.choice(
            ("\\fancyhead[R]{\\thepage}", "\\fancyfoot[C]{\\thepage}", f"\\fancyfoot[R]{{\\small {foot} \\thepage}}")
        )
        + f"\\linespread{{{spread}}}\\columnsep{rng.randint(11, 24)}pt{paragraphs}"
        + f"\\setcounter{{secnumdepth}}{{{rng.choice((0, 2))}}}"
        + f"\\makeatletter\\def\\section{{\\@startsection{{section}}1{{0pt}}{{-2.5ex}}{{{rng.choice((0.1, 1, 2))}ex}}"
        + f"{{\\normalfont{heading}}}}}\\makeatother{preamble}",
    )


def _title_block(content: Content, front: Front) -> str:
    rng, count = content.rng, len(front.affiliations)
    marks = [f"\\textsuperscript{{{n % count + 1}}}" * (count > 1) for n in range(len(front.authors))]
    names = ", ".join(name + mark for name, mark in zip(front.authors, marks, strict=True))
    places = "\\par ".join(mark + place for mark, place in zip(marks, front.affiliations, strict=False))
    size, align = rng.choice(("\\large", "\\Large", "\\LARGE")), rng.choice(("\\centering", "\\raggedright"))
    opening = rng.choice(("\\textbf{Abstract}\\par\\noindent ", "\\textbf{Abstract:} ", "ABSTRACT ", ""))
    return (
        f"{{{align}{{{size}\\bfseries {front.title}\\par}}\\bigskip {names}\\par"
        f"\\medskip{{\\small\\itshape {places}\\par}}}}"
        f"\\bigskip{{\\small\\noindent {opening}{front.abstract}\\par"
        f"\\medskip\\noindent Keywords: {front.keywords}\\par}}\\bigskip"
    )


def _word_processor(content: Content, front: Front) -> str:
    rng = content.rng
    page = _page(content, rng.choice(("10pt", "11pt", "12pt")), (2.2, 4.5), rng.choice((1, 1, 1.15, 1.4)))
    return page + _title_block(content, front) + "\\raggedright " * (rng.random() < 0.4)


def _manuscript(content: Content, front: Front) -> str:
    numbered = content.rng.choice(
        ("", "\\usepackage{lineno}\\linenumbers", "\\usepackage[modulo]{lineno}\\linenumbers")
    )
    return _page(content, "12pt", (2.3, 3), 1.6, numbered) + _title_block(content, front) + "\\newpage\\raggedright "


def _two_columns(content: Content, front: Front) -> str:
    return _page(content, "10pt,twocolumn", (1.5, 2.5), 1) + f"\\twocolumn[{{{_title_block(content, front)}}}]"


def _three_columns(content: Content, front: Front) -> str:
    return _page(content, "10pt", (1.2, 1.8), 0.95) + _title_block(content, front) + "\\begin{multicols}{3}\\small "


def _thesis(content: Content, front: Front) -> str:
    page = _page(content, "12pt", (2.5, 3.8), content.rng.choice((1.2, 1.5)))
    degree = content.say(Label.HEADER, "A dissertation submitted for the degree of Doctor of Philosophy")
    contents = "".join(
        f"\\noindent {n} {content.say(Label.BODY, content.phrase(7))}\\dotfill {7 * n}\\par " for n in range(1, 14)
    )
    content.header |= {"authors": content.header["authors"][:1], "affiliations": content.header["affiliations"][:1]}
    del content.header["keywords"]
    return (
        f"{page}\\thispagestyle{{empty}}{{\\centering\\vspace*{{3cm}}{{\\LARGE {front.title}\\par}}"
        f"\\vfill {front.authors[0]}\\par"
        f"\\vfill {degree}\\par {front.affiliations[0]}\\par\\vfill}}\\newpage\\section*{{Abstract}}{front.abstract}"
        f"\\newpage\\section*{{{content.say(Label.HEADING, 'Contents')}}}{contents}"
        "\\noindent References\\dotfill 99\\newpage "
    )


class Layout(NamedTuple):
    frame: Callable[[Content, Front], str]
    families: str
    """Citation styles."""
    weight: int
    own_list: float = 0.0
    """How often the class sets the reference list itself."""
    notes_only: float = 0.0
    """How often there is no list, and notes hold the references."""


_SOCIAL = "apa apa harvard harvard chicago linguistics continental continental continental abnt author_year"
_SCIENCE = "vancouver vancouver apa springer elsevier nature chemistry numbered author_year astronomy bibtex"
LAYOUTS = {
    "IEEE": Layout(_ieee, "ieee", 2, own_list=1),
    "ACM": Layout(_acm, "acm bibtex", 1, own_list=1),
    "LNCS": Layout(_lncs, "lncs bibtex", 1, own_list=1),
    "Elsevier": Layout(_elsevier, "elsevier harvard", 2, own_list=0.6),
    "REVTeX": Layout(_revtex, "physics", 2, own_list=1),
    "AMS": Layout(_ams, "mathematics", 1, own_list=0.6),
    "thesis": Layout(_thesis, f"{_SOCIAL} {_SCIENCE}", 2),
    "word processor": Layout(_word_processor, f"{_SOCIAL} {_SOCIAL} vancouver numbered", 9),
    "humanities": Layout(_word_processor, "footnote footnote footnote law continental", 2, notes_only=0.8),
    "manuscript": Layout(_manuscript, f"{_SOCIAL} {_SCIENCE}", 2),
    "two columns": Layout(_two_columns, f"{_SOCIAL} {_SCIENCE} {_SCIENCE} iop", 6),
    "three columns": Layout(_three_columns, "nature nature physics vancouver apa", 2),
}
