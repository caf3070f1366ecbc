"""LaTeX to text and back. One pass of a regular expression, with pylatexenc's table of symbols."""

import re
import unicodedata
from functools import lru_cache

from citedb.records.accents import LATEX_ACCENTS


def _nested(depth: int) -> str:
    return rf"(?:[^{{}}]++|\{{{_nested(depth - 1)}\}})*+" if depth else "[^{}]*+"


DEEPEST_BRACES = 20
BALANCED = _nested(DEEPEST_BRACES)
"""A pattern for text in which every brace is closed."""

_MARKUP = re.compile(r"[\\{}$~]|--|``|''")
_TOKEN = re.compile(
    rf"""(?=[\\{{}}$~`'-])(?:
      \\(?P<link>url|doi|path|nolinkurl)\s*\{{(?P<address>[^{{}}]*)\}}
    | \\(?:href(?:@noop)?|Eprint|bibinfo|bibfield|noopsort|textcolor|color|label|[hv]space\*?|BibitemShut|begin|end
        |selectlanguage|foreignlanguage|mciteSetBstMidEndSepPunct|mciteBstWouldAddEndPuncttrue)\s*\{{{BALANCED}\}}
    | \\(?:penalty|hskip|kern|spacefactor)(?:\s*(?:plus|minus)?\s*-?[\d.]+(?:em|ex|pt)?)+
    | \\(?P<accent>[`'^"~=.]|[uvHcdbkr](?![a-zA-Z]))\s*
        (?:\{{\s*\{{?(?P<braced>\\[ijoO]|\w)\s*\}}|(?P<bare>\\[ij]\b\s*|[^\W\d_]))
    | \\(?P<word>[a-zA-Z]+(?:@[a-zA-Z]+)*)(?P<gap>\s*)(?P<argument>(?=\{{[^}}]))?
    | \$(?P<math>[^$]{{0,500}}[^$\s\\])\$(?!\d)
    | \\.|[{{}}]|(?<!/)~|---?|``|'')""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {"{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“", "''": "”"}
_SIGNS |= {f"\\{sign}": " " for sign in "\\,;:\n"} | {f"\\{sign}": "" for sign in "-/!@()[]"}
_SPELLED = {
    "\\": "textbackslash",
    "{": "textbraceleft",
    "}": "textbraceright",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "`": "textasciigrave",
}
_SILENT = "em it bf sc rm sf tt sl cal itshape bfseries scshape upshape normalfont relax protect unskip ignorespaces"
_WORDS = {word: sign for sign, word in _SPELLED.items()} | dict.fromkeys(_SILENT.split(), "")
_WORDS |= dict.fromkeys(("newblock", "par", "space", "bibnamedelima", "bibnamedelimb", "bibnamedelimi"), " ")
_WORDS |= dict.fromkeys(("bibrangedash", "bibinithyphendelim"), "-") | dict.fromkeys(("allowbreak", "urlprefix"), "")
_WORDS |= {"bysame": "———", "bibinitperiod": ".", "textquotesingle": "'", "textunderscore": "_", "etal": "et al."}
_WORDS |= {"BBA": "&", "BBOP": "(", "BBCP": ")", "BBOQ": "", "BPGS": "pp.", "bibinitdelim": " ", "bibrangessep": ", "}
_ACCENT_COMMANDS = {accent: command for command, accent in LATEX_ACCENTS.items()}
_LETTER_COMMANDS = {"Ø": "O", "Ł": "L", "Æ": "AE", "Œ": "OE"}
_SPECIAL = re.compile(r"[\\{}~^<>|`&%$#_]|-(?=-)|'(?=')")


def to_text(latex: str) -> str:
    return _TOKEN.sub(_replacement, latex) if _MARKUP.search(latex) else latex


def verbatim(latex: str) -> str:
    """For addresses and identifiers, in which some programs escape signs all the same."""
    return re.sub(
        r"\\(?:url|path)(?=\{)|\\(?=\W|_)|[{}]", "", latex.replace("\\textunderscore", "_").replace("_ ", "_")
    )


def to_latex(text: str) -> str:
    latex = _SPECIAL.sub(_escape, text)
    # More programs know the short escapes, but BibTeX counts them as braces.
    if "{" in text and re.fullmatch(BALANCED, text):
        return latex.replace("{\\textbraceleft}", "\\{").replace("{\\textbraceright}", "\\}")
    return latex


def letter_as_command(letter: str) -> str:
    """A letter outside ASCII in the form that BibTeX takes for one character."""
    parts = unicodedata.normalize("NFD", letter)
    if parts[0].isascii() and (command := _ACCENT_COMMANDS.get(parts[1:])):
        return f"{{\\{command}{' ' * command.isalpha()}{parts[0]}}}"
    return f"{{\\{_LETTER_COMMANDS.get(letter) or 'relax ' + letter}}}"


def _escape(found: re.Match[str]) -> str:
    sign = found[0]
    return f"{{\\{_SPELLED[sign]}}}" if sign in _SPELLED else sign + "{}" if sign in "-'" else "\\" + sign


def _replacement(token: re.Match[str]) -> str:
    if token.lastgroup is None:
        return _SIGNS.get(token[0], token[0][1:] if len(token[0]) == 2 else " " if "hskip" in token[0] else "")
    if word := token["word"]:
        symbol = _symbol(word)
        if symbol is not None:
            return symbol if (symbol.isalpha() and symbol < "\u0370") or not symbol else symbol + token["gap"]
        # An unknown command with no argument is mostly a logo or a journal's name, such as \LaTeX or \apj.
        names_something = word.endswith("TeX") or (word.islower() and not word.startswith(("bib", "mcite")))
        return (word if names_something and token["argument"] is None else "") + token["gap"]
    if token["accent"]:
        letter = (token["braced"] or token["bare"]).strip().replace("\\o", "ø").replace("\\O", "Ø")[-1]
        return unicodedata.normalize("NFC", letter + LATEX_ACCENTS[token["accent"]])
    if token["link"]:
        return ("doi:" if token["link"] == "doi" else "") + verbatim(token["address"])
    return to_text(re.sub(r"(?<!\\)[_^]", "{}", token["math"]))


@lru_cache(maxsize=4096)
def _symbol(word: str) -> str | None:
    if word in _WORDS:
        return _WORDS[word]
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(word)
    if spec is None:
        return None
    return spec.simplify_repl if isinstance(spec.simplify_repl, str) and "%" not in spec.simplify_repl else ""
