"""Kinds of words that hint at what a piece of front matter is, in the main languages of research."""

import re
from enum import IntFlag, auto

from citedb.records.text import fold


class Cue(IntFlag):
    INSTITUTION = auto()
    UNIT = auto()
    STREET = auto()
    MONTH = auto()
    YEAR = auto()
    EMAIL = auto()
    WEB = auto()
    PHONE = auto()
    ABSTRACT = auto()
    KEYWORDS = auto()
    INTRODUCTION = auto()
    HISTORY = auto()
    RIGHTS = auto()
    VENUE = auto()
    REPORT = auto()
    SUPPORT = auto()
    CONTACT = auto()
    DEGREE = auto()
    PROSE = auto()
    GENRE = auto()
    SECTION = auto()


_PATTERNS = {
    Cue.INSTITUTION: r"univ|uniwer|universi\w+|[iy]n?stitu[ct]\w*|inst|college|colegio|hospital\w*|hopital"
    r"|\w*klinik\w*|clinic|a[ck]adem(?:y|ia|ie)|\w*hochschule|ecole|pol[iy]te[ck]h?n\w+"
    r"|inc|corp|corporation|ltd|gmbh|llc|company|cnrs|inria|inserm|ministry"
    r"|museum|observatory|council|университет\w*|институт\w*",
    Cue.UNIT: r"d[ei]part[aei]?ment\w*|dept|dep|facul\w+|fakultat|school|lab|labs|laborato\w+|cent(?:er|re|ro)"
    r"|\w*zentrum|division|unit|unite|group|fachbereich|lehrstuhl|abteilung",
    Cue.STREET: r"street|st|road|rd|avenue|ave|av|drive|blvd|boulevard|box|hall|building|bldg|rue|via|\w*stra(?:ss|ß)e"
    r"|str|cedex|campus|square|room|suite|parkway|postfach",
    Cue.MONTH: r"jan(?:uary?|vier)?|feb(?:ruary?)?|mar(?:ch|s|z)?|apr(?:il)?|ma[yi]|ju[nl][eyi]?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?|spring|summer|fall|autumn|winter",
    Cue.YEAR: r"19[3-9]\d|20[0-4]\d",
    Cue.EMAIL: r".*@.*|e?mails?",
    Cue.WEB: r"https?:.*|www\..*|doi|url|homepage|orcid",
    Cue.PHONE: r"tel|telephone|phone|fax|ph|voice",
    Cue.ABSTRACT: r"abstract|summary|zusammenfassung|kurzfassung|resum[eo]n?|riassunto|sommario|samenvatting|synopsis"
    r"|streszczenie|abstra[ck]t?o?|ozet|аннотация|摘要",
    Cue.KEYWORDS: r"key|keywords?|index|pacs|msc|jel|descriptors|classifications?|schlussel\w+|schlagw\w+|stichw\w+"
    r"|mots|palabras|palavras|parole|ключевые|关键词",
    Cue.INTRODUCTION: r"introduction|einleitung|einfuhrung|introduccion|introducao|introduzione|contents|введение",
    Cue.HISTORY: r"received|accepted|revised|submitted|published|available|online|communicated|edited|reviewed"
    r"|editors?",
    Cue.RIGHTS: r"©|copyright|rights|reserved|licen[cs]e[de]?|commons|permission|permits|reproduction|downloaded",
    Cue.VENUE: r"journal|proceedings|proc|conference|workshop|symposium|transactions|vol|volume|pp|issn|isbn|letters"
    r"|annals|bulletin|zeitschrift|revista|revue|issue|appears?",
    Cue.REPORT: r"report|tr|memo|preprint|arxiv|thesis|dissertation|draft|version|fulfill?ment|degree",
    Cue.SUPPORT: r"support(?:ed)?|fund(?:s|ed|ing)?|grants?|contracts?|sponsored|financ\w+|awards?|foundation"
    r"|fellowship",
    Cue.CONTACT: r"correspond\w+|address(?:ed|es)?|contributed|equally|contact|supervis\w+|advisor|adviser",
    Cue.DEGREE: r"md|phd|msc|bsc|mph|dds|mbbs|rn|dr|prof|professor|member|fellow",
    Cue.PROSE: r"is|are|was|were|be|been|we|our|this|that|these|which|has|have|it|can|ist|sind|wird|werden|est|sont|es",
    Cue.GENRE: r"article|original|review|communication|editorial|paper|access|chapter|commentary|perspective",
    Cue.SECTION: r"background|objectives?|aims?|purpose|methods?|results?|conclusions?|findings|design|context",
}
_CUE = re.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()))
_BITS = [0, *(int(cue) for cue in _PATTERNS)]


def cue_of(word: str) -> int:
    """The word's `Cue`, or 0."""
    found = _CUE.fullmatch(fold(word))
    return _BITS[found.lastindex or 0] if found else 0
