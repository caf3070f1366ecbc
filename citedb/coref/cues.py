"""Words that say what kind of thing a mention is, or that tell two near-identical titles apart."""

PLAIN, FILLER, NUMBER, NUMERAL, NOTICE = range(5)
CONFERENCE, JOURNAL, REPORT, THESIS, PREPRINT, PENDING, SUPPLEMENT, SERIES = range(5, 13)

CUE_WORDS = {
    FILLER: "a an the of on in for and to with at by from de la le der die und et al vol volume no pp p page pages "
    "ed eds editor editors doi http https www org dx amp pag available retrieved",
    NUMERAL: "i ii iii iv v vi vii viii ix x xi xii one two three four five first second third fourth fifth",
    NOTICE: "erratum errata corrigendum correction corrections retraction addendum reply replies response responds "
    "rejoinder comment comments commentary discussion re note supplementary",
    CONFERENCE: "proc procs proceedings conf conference workshop symp symposium congress meeting colloquium",
    JOURNAL: "j journal trans transactions magazine letters lett review rev annals quarterly bulletin acta",
    REPORT: "tech technical report rep tr memo memorandum working manuscript unpublished draft",
    THESIS: "thesis dissertation phd diss doctoral master masters",
    PREPRINT: "arxiv corr biorxiv medrxiv ssrn preprint eprint",
    PENDING: "appear appears submitted forthcoming accepted preparation epub",
    SUPPLEMENT: "suppl supplement abstract abstracts",
    SERIES: "lecture lect lncs lnai lipics ceur pmlr procedia track",
}

SAME_NUMBER = (
    "1 i one first",
    "2 ii two second",
    "3 iii three third",
    "4 iv four fourth",
    "5 five fifth",
    "6 vi sixth",
    "7 vii seventh",
    "8 viii eighth",
    "9 ix ninth",
)
"""Spellings that count as one word, so that "Part II" is "Part 2"."""
