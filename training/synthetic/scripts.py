"""Stand-ins for Russian, Chinese, Japanese and Korean works, of which the records hold too few.

The words mean nothing, but the script, the lengths and the endings of journals and publishers are right.
"""

from random import Random
from typing import NamedTuple

from citedb.records import Fields, Name
from citedb.records.text import fold


class _Script(NamedTuple):
    letters: str
    surnames: str
    title_endings: str
    journal_endings: str
    publisher_endings: str
    university: str
    places: str
    gap: str = ""


def _letters(encoding: str, first_bytes: range) -> str:
    """The common characters, which each national encoding lists first."""
    pairs = (bytes((first, second)) for first in first_bytes for second in range(0xA1, 0xFF))
    return "".join(pair.decode(encoding, "ignore") for pair in pairs)


_SCRIPTS = {
    "zh": _Script(
        _letters("gb2312", range(0xB0, 0xD7)),
        "王李张刘陈杨黄赵周吴徐孙马朱胡郭何林高罗郑梁",
        "研究 分析 的影响 研究进展 的应用 综述 初探 方法",
        "学报 杂志 研究 科学 大学学报 通报 工程 大学学报(自然科学版)",
        "出版社 大学出版社 书局 印书馆",
        "大学",
        "北京 上海 南京 武汉 广州 台北",
    ),
    "ja": _Script(
        _letters("euc_jp", range(0xB0, 0xCF)) + "のとにをるけおシスンルトーデタ" * 60,
        "田山中川佐藤木井本村小松",
        "に関する研究 について の検討 の分析 の開発 の影響",
        "学会誌 研究 学会論文誌 紀要 雑誌",
        "書店 出版 書房 社 大学出版会",
        "大学",
        "東京 京都 大阪",
    ),
    "ko": _Script(
        _letters("euc_kr", range(0xB0, 0xC9)) + "의에과한국학교사정기성" * 60,
        "김이박최정강조윤장임한오",
        "연구 분석 영향 고찰 중심으로 효과",
        "학회지 연구 학회논문지 논총 학보",
        "출판사 사 출판부 문화사",
        "대학교",
        "서울 파주 부산",
        " ",
    ),
}
_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абкдефгхийклмнопчрстувшжыз"
_TO_CYRILLIC = str.maketrans(_LATIN + _LATIN.upper(), _CYRILLIC + _CYRILLIC.upper())
_RUSSIAN_JOURNALS = ("Вестник", "Известия", "Вопросы", "Журнал", "Труды", "Проблемы", "")
_RUSSIAN_PLACES = ("М.", "М.", "СПб.", "Л.", "Москва", "Киев", "Новосибирск", "Казань")
_KEPT = ("type", "issued", "volume", "issue", "page", "DOI", "URL", "edition", "number-of-pages", "locator", "accessed")
_TEXTS = ("title", "container-title", "publisher", "collection-title")

LANGUAGES = ("ru", *_SCRIPTS)


def in_script(record: Fields, language: str, rng: Random) -> Fields:
    written = {key: record[key] for key in _KEPT if key in record}
    return written | (_russian(record, rng) if language == "ru" else _east_asian(record, _SCRIPTS[language], rng))


def _russian(record: Fields, rng: Random) -> Fields:
    def name(person: Name) -> Name:
        family = fold(person.get("family", "petr"))[:7].title() + rng.choice(("ov", "ova", "in", "ev", "skij", ""))
        given = " ".join(f"{letter}." for letter in rng.choices("АБВГДЕИЛМНОПСТЮ", k=2))
        return {"family": family.translate(_TO_CYRILLIC), "given": given}

    written = {key: record[key].translate(_TO_CYRILLIC) for key in _TEXTS if key in record}
    written |= {role: [name(person) for person in record[role]] for role in ("author", "editor") if role in record}
    if record["type"] == "article-journal" and "container-title" in written:
        written["container-title"] = f"{rng.choice(_RUSSIAN_JOURNALS)} {written['container-title']}".strip()
    return written | {"publisher-place": rng.choice(_RUSSIAN_PLACES)}


def _east_asian(record: Fields, script: _Script, rng: Random) -> Fields:
    def word(least: int, most: int, endings: str = "") -> str:
        return "".join(rng.choices(script.letters, k=rng.randint(least, most))) + rng.choice(endings.split() or [""])

    def name() -> Name:
        return {"literal": "".join(rng.choices(script.surnames, k=2 if script is _SCRIPTS["ja"] else 1)) + word(1, 2)}

    words = [word(2, 4) for _ in range(rng.randint(1, 6))]
    written: Fields = {
        "title": script.gap.join([*words, word(0, 2, script.title_endings)]),
        "container-title": word(2, 6, script.journal_endings),
        "publisher": word(2, 4, script.university if record["type"] == "thesis" else script.publisher_endings),
        "publisher-place": rng.choice(script.places.split()),
    }
    return written | {role: [name() for _ in record[role][:5]] for role in ("author", "editor") if role in record}
