"""Writes the TeX of a made-up paper: body, floats, notes, reference lists and the matter around them."""

from citedb.extract.lines import Label
from training.line_corpus.content import Content, escaped
from training.line_corpus.frames import LAYOUTS, make_front

_LIST_HEADINGS = {
    "en": "References;References;References;REFERENCES;Bibliography;Literature Cited;Works Cited;;Documents;Reading",
    "de": "Literatur;Literatur;Literaturverzeichnis;Bibliographie;Quellen;Verwendete Texte",
    "fr": "Références;Bibliographie;Références bibliographiques;Pour en savoir plus",
    "es": "Referencias;Bibliografía;Obras citadas",
    "pt": "Referências;REFERÊNCIAS BIBLIOGRÁFICAS",
}
_SUBHEADINGS = ("Books", "Articles", "Primary sources", "Secondary literature", "Web sites", "Reports")
_CUES = ("", "", "See ", "See also ", "Cf. ", "Vgl. ")
_CLOSINGS = (
    "Received {day} March {year}; revised version accepted {day} June {year}.",
    "Manuscript received January {day}, {year}\nRevision received May {day}, {year}\nAccepted July {day}, {year}",
    "How to cite this article: {citation}",
    "Cite this article as: {citation}",
    "Citation: {citation}",
    "{name} is Professor at {place}. Recent publications include {title} ({year}) and {title} ({year}). {prose}",
    "{NAME} is a lecturer at {place}, and the author of {title} ({year}). Address: {place}. [email: info@example.org]",
    "{name} received the Ph.D. degree from {place} in {year}. {prose}",
    "{name}, geb. {year}, Dr. phil., {place}. Forschungsschwerpunkte: {title}. Zuletzt erschienen: {title}, {year}.",
    "Address for correspondence:\n{name}\n{place}\nE-mail: office@example.edu",
    "Copyright {year} {name}. This article may be shared under a Creative Commons licence. {prose}",
)
_BEFORE_LIST = ("Conflict of interest", "Author contributions", "Data availability", "Conclusion", "Abbreviations")


class Manuscript:
    def __init__(self, layout: str, content: Content) -> None:
        self.content, self.rng, self.layout = content, content.rng, LAYOUTS[layout]
        self.in_multicols = layout == "three columns"
        self.notes_only = self.rng.random() < self.layout.notes_only
        self.own_list = self.rng.random() < self.layout.own_list
        self.note_rate = 0.9 if self.notes_only else self.rng.choice((0, 0, 0.1, 0.4))
        self.endnotes = not self.own_list and self.rng.random() < 0.3

    def tex(self) -> str:
        rng = self.rng
        parts = [self.layout.frame(self.content, make_front(self.content)), "\\sloppy "]
        parts += [self._heading("Introduction", "") + self._paragraph()] * (rng.random() < 0.5)
        parts += [self._section() for _ in range(rng.randint(2, 4))]
        back = [self._thanks()] * (rng.random() < 0.6) + [self._endnotes()] * self.endnotes
        back += [self._section("Appendix")] * (rng.random() < 0.25)
        back += [self._short_section(rng.choice(_BEFORE_LIST))] * (rng.random() < 0.3)
        rng.shuffle(back)
        place = len(back) if rng.random() < 0.65 else rng.randint(0, len(back))
        parts += back[:place]
        for repeat in range(0 if self.notes_only else rng.choice((1,) * 9 + (2,))):
            parts += [self._section()] * repeat + [self._reference_list()]
        parts += back[place:] + [self._closing() for _ in range(rng.choice((0, 0, 1, 1, 2)))]
        parts += ["\\clearpage" + self._float() + self._float()] * (rng.random() < 0.15 and not self.in_multicols)
        return "\n\n".join([*parts, "\\end{multicols}" * self.in_multicols, "\\end{document}"])

    def _heading(self, text: str, star: str = "*") -> str:
        return (
            f"\\section{star}{{{self.content.say(Label.HEADING, text)}}}" if text else "\\par\\bigskip\\hrule\\medskip "
        )

    def _section(self, title: str = "") -> str:
        makers = (self._paragraph,) * 7 + (self._float, self._float, self._items)
        blocks = [self._paragraph(), *(self.rng.choice(makers)() for _ in range(self.rng.randint(1, 4)))]
        return self._heading(title or self.content.phrase(6), "*" if title else "") + "\n\n".join(blocks)

    def _short_section(self, title: str) -> str:
        return self._heading(title) + self.content.say(Label.BODY, self.content.sentences(1, 2))

    def _paragraph(self) -> str:
        content, pieces = self.content, []
        for _ in range(self.rng.randint(1, 3)):
            cited = f" {content.mention()}, {content.mention()}." * (self.rng.random() < 0.3)
            pieces.append(content.say(Label.BODY, content.sentences(1, 3) + cited))
            if self.rng.random() < self.note_rate and not self.endnotes:
                pieces[-1] += f"\\footnote{{{self._note()}}}"
        return " ".join(pieces)

    def _note(self) -> str:
        content, rng = self.content, self.rng
        remark = content.sentences(1, 2) + f" {rng.choice(_CUES)}{content.mention()}." * rng.randint(0, 1)
        if rng.random() < (0.75 if self.notes_only else 0.12):
            remark = f"{remark} " * (rng.random() < 0.3) + rng.choice(_CUES) + content.citation()[0]
        elif rng.random() < 0.25:
            remark = rng.choice((f"Ibid., p. {rng.randint(2, 300)}.", f"{rng.choice(_CUES)}{content.mention()}."))
        return content.say(Label.FOOTNOTE, remark)

    def _endnotes(self) -> str:
        size = self.rng.choice(("", "\\small", "\\footnotesize"))
        notes = "".join(f"\\item {self._note()}" for _ in range(self.rng.randint(2, 30 if self.notes_only else 12)))
        heading = self._heading(
            "Anmerkungen" if self.content.style.language == "de" else self.rng.choice(("Notes", "NOTES", "Endnotes"))
        )
        return f"{heading}{{{size}{self._list_of(notes, self.rng.choice(('#.', '#', '^')))}}}"

    def _items(self) -> str:
        items = (self.content.say(Label.BODY, self.content.sentences(1, 1)) for _ in range(self.rng.randint(2, 6)))
        return "\\begin{enumerate}\\item " + "\\item ".join(items) + "\\end{enumerate}"

    def _float(self) -> str:
        content, rng = self.content, self.rng
        kind, text = rng.choice(("table", "figure")), content.say(Label.CAPTION, content.sentences(1, 2))
        inside = f"\\rule{{3cm}}{{{rng.randint(2, 5)}cm}}"
        if kind == "table":
            cited, width = rng.random() < 0.4, rng.randint(1, 3)
            rows = [
                [
                    content.mention() if cited else content.phrase(2),
                    *(f"{rng.uniform(0, 99):.1f}" for _ in range(width)),
                ]
                for _ in range(rng.randint(3, 12))
            ]
            cells = "\\\\".join("&".join(content.say(Label.TABLE, cell[:24]) for cell in row) for row in rows)
            inside = f"{{\\footnotesize\\begin{{tabular}}{{l{'r' * width}}}\\hline {cells}\\\\\\hline\\end{{tabular}}}}"
        if self.in_multicols:
            return f"\\begin{{{kind}*}}\\centering{inside}\\caption{{{text}}}\\end{{{kind}*}}"
        ordered = f"\\caption{{{text}}}{inside}" if kind == "table" else f"{inside}\\caption{{{text}}}"
        return f"\\begin{{{kind}}}[{rng.choice(('t', 'tb', 'htb'))}]\\centering{ordered}\\end{{{kind}}}"

    def _thanks(self) -> str:
        text = " ".join(self.rng.sample(self.content.sources.thanks, self.rng.randint(1, 4)))
        heading = self.rng.choice(("Acknowledgements", "Acknowledgments", "ACKNOWLEDGMENT", "Funding"))
        return self._heading(heading) + self.content.say(Label.ACKNOWLEDGEMENT, text)

    def _closing(self) -> str:
        content, rng = self.content, self.rng
        name = " ".join(content.person().values())
        text = rng.choice(_CLOSINGS).format(
            day=rng.randint(1, 28),
            year=rng.randint(1975, 2024),
            citation=content.citation()[0],
            name=name,
            NAME=name.upper(),
            place=rng.choice(content.sources.affiliations),
            title=content.phrase(8),
            prose=content.sentences(0, 2),
        )
        said = content.say(Label.BODY, text).replace("\n", "\\newline ")
        return (
            f"\\par\\bigskip{{{rng.choice(('', chr(92) + 'small', chr(92) + 'footnotesize'))}\\noindent {said}\\par}}"
        )

    def _reference_list(self) -> str:
        content, rng = self.content, self.rng
        marker = (
            "" if self.own_list else rng.choice(("",) * 9 + ("#.", "#.", "#.", "[#]", "[#]", "#", "(#)", "^", "key"))
        )
        entries = [content.citation() for _ in range(rng.choice((3, 8, 15, 20, 25, 30, 40)))]
        if not (marker or self.own_list) or rng.random() < 0.3:
            entries.sort(key=lambda entry: entry[0].lower())
        items, subdivided = [], not (marker or self.own_list) and rng.random() < 0.12
        for number, (text, tex) in enumerate(entries):
            first, _, rest = text.partition(" (")
            if (
                not (marker or self.own_list)
                and number
                and rest[:4].isdigit()
                and len(first) < 60
                and rng.random() < 0.1
            ):
                text = f"{rng.choice(('———', '—', '____', 'Ders.'))} ({rest}"
                tex = escaped(text)
            key = f"{content.person()['family'][:3]}{rng.randint(10, 99)}" if marker == "key" else ""
            content.references.append(key + text)
            command = (
                f"\\bibitem{{r{len(content.references)}}}"
                if self.own_list
                else f"\\item[{{[{escaped(key)}]}}]"
                if key
                else "\\item"
            )
            if subdivided and number % 7 == 0:
                items.append(f"\\item\\medskip\\textbf{{{content.say(Label.HEADING, rng.choice(_SUBHEADINGS))}}}")
            items.append(
                f"{command} {tex}\n" + (self._float() if rng.random() < 0.015 and not self.in_multicols else "")
            )
        if self.own_list:
            content.say(Label.HEADING, "References")
            return f"\\begin{{thebibliography}}{{99}}{''.join(items)}\\end{{thebibliography}}"
        heading = rng.choice(_LIST_HEADINGS.get(content.style.language, _LIST_HEADINGS["en"]).split(";"))
        font = rng.choice(("", "", "\\small", "\\footnotesize")) + "\\raggedright" * (rng.random() < 0.3)
        page_break = "\\newpage" * (rng.random() < 0.2 and not self.in_multicols)
        return f"{page_break}{self._heading(heading)}{{{font}{self._list_of(''.join(items), marker)}}}"

    def _list_of(self, items: str, marker: str) -> str:
        """Hanging, flush or with the first line indented, and with or without space between items."""
        rng = self.rng
        hang, indent = rng.choice(((1, -1), (2, -2), (3.6, -3.6), (1.5, -1.5), (0, 0), (0, 0), (0, 1.5)))
        gap = rng.choice((0, 0, 0, 0.25, 0.5, 1, 1.7) if indent else (0, 0.3, 0.5, 0.6, 1, 1.2, 1.7))
        label = (
            "\\textsuperscript{\\arabic{enumiv}}"
            if marker == "^"
            else escaped(marker).replace("\\#", "\\arabic{enumiv}")
        )
        shape = f"\\leftmargin{hang}em\\itemindent{indent}em\\labelwidth0pt\\labelsep0pt"
        if marker:
            width = 4 if marker == "key" else 2.2
            shape = rng.choice(
                (f"\\leftmargin{width}em\\labelwidth{width - 0.4}em\\labelsep.4em",) * 3
                + ("\\leftmargin0pt\\labelwidth0pt\\labelsep.4em\\itemindent.4em",)
            )
            shape += "\\def\\makelabel#1{#1\\hfil}" * (rng.random() < 0.5)
        spacing = f"\\usecounter{{enumiv}}\\parsep0pt\\itemsep{gap}em"
        return f"\\begin{{list}}{{{label}}}{{{spacing}{shape}}}{items}\\end{{list}}"
