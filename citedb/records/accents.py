"""The one table of accents: as they combine with a letter, as they stand alone, and as LaTeX names them."""

_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0323\u0331"

# A dot or a bar below a letter has no character that stands alone.
SPACING_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING[:-2], strict=True))
LATEX_ACCENTS = dict(zip("`'^~=u.\"rHvckdb", _COMBINING, strict=True))
