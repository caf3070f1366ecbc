import pytest

from citedb.extract.front.byline_names import split_byline
from tests.records.test_names import shown


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Maria Keller 1,2*, John R. Whitlock 3 and Wei Zhang 1", "Keller/Maria; Whitlock/John R.; Zhang/Wei"),
        ("Maria Keller a,b, Peter van der Berg c", "Keller/Maria; van der Berg/Peter"),
        ("Maria Keller, MD, PhD; John Whitlock, MPH", "Keller/Maria; Whitlock/John"),
        ("Maria Keller John R. Whitlock David Brown", "Keller/Maria; Whitlock/John R.; Brown/David"),
        ("Maria Keller†\nJohn Whitlock‡", "Keller/Maria; Whitlock/John"),
        ("Maria Keller, Member, IEEE, and John Whitlock, Fellow, IEEE", "Keller/Maria; Whitlock/John"),
        ("Maria KellerID 1, John WhitlockID 2", "Keller/Maria; Whitlock/John"),
        ("By JOHN R. WHITLOCK, JR.", "WHITLOCK/JOHN R./JR."),
        ("J. M¨uller and A. P´erez", "Müller/J.; Pérez/A."),
        (
            "Maria Keller, John Whitlock, for the AURORA Study Group",
            "Keller/Maria; Whitlock/John; <AURORA Study Group>",
        ),
        ("* 1, 2", ""),
    ],
)
def test_a_byline_is_split_into_names(text, expected):
    assert shown(split_byline(text)) == expected
