"""Moves what the schema of CSL-JSON does not allow to `custom.citedb`, and back."""

from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, NAME_PARTS, TEXT_FIELDS, as_list
from citedb.records import Fields, Record, loose

_TYPES = """
    article article-journal article-magazine article-newspaper bill book broadcast chapter classic collection dataset
    document entry entry-dictionary entry-encyclopedia event figure graphic hearing interview legal_case legislation
    manuscript map motion_picture musical_score pamphlet paper-conference patent performance periodical
    personal_communication post post-weblog regulation report review review-book software song speech standard thesis
    treaty webpage
""".split()  # noqa: SIM905
_FIELDS = (TEXT_FIELDS - {"part-number", "supplement-number"}) | DATE_FIELDS | NAME_FIELDS | {"custom"}
_UNCHECKED_TEXTS = frozenset(("locator", "part", "printing", "reviewed-genre", "supplement", "volume-title-short"))
_NAME_KEYS = NAME_PARTS | {"comma-suffix", "static-ordering", "parse-names"}
_PLACE = "citedb"


def within_schema(record: Record) -> Fields:
    item: Fields = {"type": "document"}
    moved: Fields = {}
    for key, value in loose(record).items():
        if key in NAME_FIELDS and not all(map(NAME_PARTS.issuperset, value)):
            item[key] = list(map(_plain_name, value))
            if item[key] != value:
                moved[key] = value
        elif value in _TYPES if key == "type" else key in _FIELDS or (key in _UNCHECKED_TEXTS and type(value) is str):
            item[key] = value
        else:
            moved[key] = value
    if moved:
        item["custom"] = item.get("custom", {}) | {_PLACE: moved}
    return item


def restored(item: Fields) -> Fields:
    """What was edited since wins, and so a changed name does not get back its address."""
    custom = item.get("custom")
    if not isinstance(custom, dict) or not isinstance(custom.get(_PLACE), dict):
        return item
    moved: Fields = custom.pop(_PLACE)
    for role in NAME_FIELDS.intersection(moved):
        whole = [name for name in as_list(moved.pop(role)) if isinstance(name, dict)]
        plain = list(map(_plain_name, whole))
        names = as_list(item.get(role))
        item[role] = whole if names == plain else [whole[plain.index(n)] if n in plain else n for n in names]
    if "type" in moved and item.get("type") == "document":
        del item["type"]
    return moved | item


def _plain_name(name: Fields) -> Fields:
    return {key: part for key, part in name.items() if key in _NAME_KEYS and not isinstance(part, list | dict)}
