import pytest

from citedb.records.names import read_names, split_names


def shown(names):
    return "; ".join(f"<{name['literal']}>" if "literal" in name else "/".join(name.values()) for name in names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("J. R. Doe, A. Lee, and B.-C. Kim", "Doe/J. R.; Lee/A.; Kim/B.-C."),
        ("Doe, J. R., & Lee, A.", "Doe/J. R.; Lee/A."),
        ("Doe JR, Lee A, Li XY", "Doe/JR; Lee/A; Li/XY"),
        ("Doe, Jane R., Ann Lee, and Bo Kim", "Doe/Jane R.; Lee/Ann; Kim/Bo"),
        ("Doe, Jane; Ortega Salinas, Maria Jose; Lee, Ann", "Doe/Jane; Ortega Salinas/Maria Jose; Lee/Ann"),
        ("Ben Zhang, Audrey Leung, David Lo", "Zhang/Ben; Leung/Audrey; Lo/David"),
        ("Ann Lee and W. Bruce Croft", "Lee/Ann; Croft/W. Bruce"),
        ("A. Lee and M. Ortega Salinas", "Lee/A.; Ortega Salinas/M."),
        ("Doe, Lee and Kim", "Doe; Lee; Kim"),
        ("W.M.Ni and Yu. A. Kuznetsov", "Ni/W.M.; Kuznetsov/Yu. A."),
        ("Le DT, Nguyen Q, Smith AL", "Le/DT; Nguyen/Q; Smith/AL"),
        ("JOHN LEE AND ANN SMITH", "LEE/JOHN; SMITH/ANN"),
        ("SMITH JW, LI X", "SMITH/JW; LI/X"),
        ("DUPONT Marie et MARTIN Jean", "DUPONT/Marie; MARTIN/Jean"),
        ("r. w. fessenden and r. schuler", "Fessenden/R. W.; Schuler/R."),
        ("Ann Lee Bo Chan and Di Wu", "Lee/Ann; Chan/Bo; Wu/Di"),
        ("Doe, J. Lee, A. & Kim, B.", "Doe/J.; Lee/A.; Kim/B."),
        ("D. Xiuand G. E. Karn", "Xiu/D.; Karn/G. E."),
        ("Holland A. J., Lee B.", "Holland/A. J.; Lee/B."),
        ("R. Doe S. K. Lee G. Kim", "Doe/R.; Lee/S. K.; Kim/G."),
        ("Peter B. Doe Ann Lee", "Doe/Peter B.; Lee/Ann"),
        ("Doe (J. R.)", "Doe/J. R."),
        ("Doe, J. (Ed.)", "Doe/J."),
        # Particles
        ("van der Meulen, A., & de la Peña, R.", "van der Meulen/A.; de la Peña/R."),
        ("Ludwig van Beethoven and G. 't Hooft", "van Beethoven/Ludwig; 't Hooft/G."),
        ("Van Dyke, Ann", "Van Dyke/Ann"),
        ("Humboldt, Alexander von", "Humboldt/Alexander von"),
        ("José Ortega y Gasset", "Ortega y Gasset/José"),
        ("Fontcuberta i Morral, A., Xie, Q.", "Fontcuberta i Morral/A.; Xie/Q."),
        # Suffixes
        ("Hunt, W. A., Jr., & Lee, A.", "Hunt/W. A./Jr.; Lee/A."),
        ("Hunt, Jr., W. A.", "Hunt/W. A./Jr."),
        ("Warren A. Hunt, Jr. and H. F. Schaefer III", "Hunt/Warren A./Jr.; Schaefer/H. F./III"),
        ("O'Hara B Jr, Cole JD 3rd", "O'Hara/B/Jr; Cole/JD/3rd"),
        # Other languages
        ("García, J. y López, M.", "García/J.; López/M."),
        ("Roth, Jan/Keller, Eva", "Roth/Jan; Keller/Eva"),
        ("Иванов И.И., Петров П.П.", "Иванов/И.И.; Петров/П.П."),
        ("王小明，李华、张伟", "王小明; 李华; 张伟"),
        # Bodies
        ("World Health Organization", "<World Health Organization>"),
        ("WHO", "<WHO>"),
        ("OpenAI", "<OpenAI>"),
        ("Food and Drug Administration", "<Food and Drug Administration>"),
        ("U.S. Department of Health and Human Services", "<U.S. Department of Health and Human Services>"),
        ("National Heart, Lung, and Blood Institute", "<National Heart, Lung, and Blood Institute>"),
        ("Ministry of Trade and Industry (MTI)", "<Ministry of Trade and Industry (MTI)>"),
        ("The AURORA Study Group", "<AURORA Study Group>"),
        ("ATLAS Collaboration and CMS Collaboration", "<ATLAS Collaboration>; <CMS Collaboration>"),
        ("Ng KL, Lee A; AURORA Investigators", "Ng/KL; Lee/A; <AURORA Investigators>"),
        ("Ng KL, Lee A, on behalf of the AURORA Study Group", "Ng/KL; Lee/A; <AURORA Study Group>"),
        ("J. Doe for the ATLAS Collaboration", "Doe/J.; <ATLAS Collaboration>"),
        ("J. Doe et al. [ATLAS Collaboration]", "Doe/J.; <ATLAS Collaboration>"),
        ("Force, A., & Service, R. F.", "Force/A.; Service/R. F."),
        # No names
        ("———", ""),
        ("Idem", ""),
        ("", ""),
    ],
)
def test_a_list_is_split_into_names(text, expected):
    assert shown(split_names(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Doe, J., et al.",
        "Doe J et al",
        "J. Doe et. al.",
        "DOE, J. ET AL.",
        "J. Doe and others",
        "Doe, J. u. a.",
        "Doe J. и др.",
    ],
)
def test_a_cut_list_is_known_as_cut(text):
    names, is_cut = read_names(text)
    assert [name["family"].title() for name in names] == ["Doe"]
    assert is_cut


def test_an_ellipsis_keeps_the_last_author():
    names, is_cut = read_names("Doe, J., Lee, A., . . . Kim, B.")
    assert (shown(names), is_cut) == ("Doe/J.; Lee/A.; Kim/B.", True)


def test_a_whole_list_is_not_cut():
    assert read_names("Al Hasan, M. et Dupont, J.") == (split_names("M. Al Hasan, J. Dupont"), False)


def test_thousands_of_authors_are_all_kept():
    assert len(split_names(", ".join(["A. B. Lee"] * 3000))) == 3000
