"""The demo's documents. The citing papers and their authors are invented; the works that they cite are real."""

from typing import NamedTuple


class Paper(NamedTuple):
    file: str
    columns: int
    font: str
    title: str
    byline: str
    affiliation: str
    abstract: str
    introduction: str
    references: str


METHOD = """\
We collected the material over two years and divided it at random into a part for fitting and a part for testing.
Every setting was chosen on the first part alone. Each experiment was run five times with different seeds, and we
report the mean. Where two systems are compared, they saw the same examples in the same order, so that a difference
between them cannot be put down to the sample. Items that could not be read were counted as errors, not left out."""

RESULTS = """\
The proposed model made fewer errors than the baseline in every condition that we tried. The gain was largest on short
and damaged items, where the baseline has the least evidence to go on, and it shrank as the items grew longer. Most of
the errors that remain come from a few sources whose conventions differ from all the others. Adding a dozen examples
from each of those sources removed about half of them, at no cost to the accuracy on the rest of the material."""

DISCUSSION = """\
These results have limits. The material comes from a single collection, and other collections may differ in ways that
matter. We have also measured accuracy alone, whereas people who use such a system care about the time that it takes
to find and mend a mistake. We plan to study both questions, and to release the material so that others can do so too."""

PAPERS = [
    Paper(
        "varga-2019.pdf",
        2,
        "Times",
        "Segmenting Parish Registers with Conditional Random Fields",
        "Ilona Varga and Tobias Renner",
        "Department of Computer Science, University of Eastmere",
        "Parish registers record births and marriages in formulaic sentences. We label their fields with a conditional "
        "random field and show that it makes a third fewer errors than a hidden Markov model on the same entries.",
        "Hidden Markov models [1] have long been the usual tool for labelling sequences. They are decoded with the "
        "Viterbi algorithm [2] and can be fitted to incomplete data [3]. Conditional random fields [4] allow features "
        "that overlap, and they are trained well by quasi-Newton methods [5]. Once entries are segmented, they can be "
        "linked to one another by methods that go back fifty years [6-8].",
        """\
[1] L. R. Rabiner, "A tutorial on hidden Markov models and selected applications in speech recognition," Proc. IEEE, vol. 77, no. 2, pp. 257-286, 1989.
[2] A. J. Viterbi, "Error bounds for convolutional codes and an asymptotically optimum decoding algorithm," IEEE Trans. Inf. Theory, vol. 13, no. 2, pp. 260-269, 1967.
[3] A. P. Dempster, N. M. Laird, and D. B. Rubin, "Maximum likelihood from incomplete data via the EM algorithm," J. R. Stat. Soc. B, vol. 39, no. 1, pp. 1-38, 1977.
[4] J. Lafferty, A. McCallum, and F. Pereira, "Conditional random fields: Probabilistic models for segmenting and labeling sequence data," in Proc. ICML, 2001, pp. 282-289.
[5] D. C. Liu and J. Nocedal, "On the limited memory BFGS method for large scale optimization," Math. Program., vol. 45, pp. 503-528, 1989.
[6] I. P. Fellegi and A. B. Sunter, "A theory for record linkage," J. Am. Stat. Assoc., vol. 64, no. 328, pp. 1183-1210, 1969.
[7] V. I. Levenshtein, "Binary codes capable of correcting deletions, insertions, and reversals," Sov. Phys. Dokl., vol. 10, no. 8, pp. 707-710, 1966.
[8] H. B. Newcombe, J. M. Kennedy, S. J. Axford, and A. P. James, "Automatic linkage of vital records," Science, vol. 130, no. 3381, pp. 954-959, 1959.""",
    ),
    Paper(
        "okafor-2021.pdf",
        1,
        "Helvetica",
        "Linking Shipping Manifests Across Three Harbour Archives",
        "Chidi Okafor, Marit Solheim and Ilona Varga",
        "Institute of Maritime History, Northgate University",
        "The same voyage is often recorded at each port where a ship called. We link such records with blocking and "
        "correlation clustering, and find that clustering avoids the long false chains of pairwise linkage.",
        "Record linkage has a well-known theory (Fellegi & Sunter, 1969). Large files need blocking, for which canopies "
        "are a common choice (McCallum et al., 2000). Correlation clustering (Bansal et al., 2004) turns pairwise scores "
        "into a partition. We segment each manifest as Varga and Renner (2019) do, with a conditional random field "
        "(Lafferty et al., 2001), and estimate the missing values as in Dempster et al. (1977).",
        """\
Bansal, N., Blum, A., & Chawla, S. (2004). Correlation clustering. Machine Learning, 56(1-3), 89-113.
Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from incomplete data via the EM algorithm. Journal of the Royal Statistical Society, Series B, 39(1), 1-38.
Fellegi, I. P., & Sunter, A. B. (1969). A theory for record linkage. Journal of the American Statistical Association, 64(328), 1183-1210.
Lafferty, J., McCallum, A., & Pereira, F. (2001). Conditional random fields: Probabilistic models for segmenting and labeling sequence data. In Proceedings of the Eighteenth International Conference on Machine Learning (pp. 282-289). Morgan Kaufmann.
McCallum, A., Nigam, K., & Ungar, L. H. (2000). Efficient clustering of high-dimensional data sets with application to reference matching. In Proceedings of the Sixth ACM SIGKDD International Conference on Knowledge Discovery and Data Mining (pp. 169-178). ACM.
Varga, I., & Renner, T. (2019). Segmenting parish registers with conditional random fields. Journal of Archival Computing, 4(2), 31-44.""",
    ),
    Paper(
        "lindqvist-2022.pdf",
        2,
        "Times",
        "Who Cites the Catalogue? Citation Indexing for Museum Collections",
        "Freja Lindqvist and Mateo Arriaga",
        "School of Information Studies, University of Westhaven",
        "Museums want to know which of their objects scholars write about. We build a citation index of exhibition "
        "catalogues without manual work, and rank objects by the standing of the works that cite them.",
        "Citation indexes were proposed for science long ago [1], and later built automatically [2]. Links can rank "
        "what they point to [3], and works that are cited together tend to be alike [4]. We parse the references with a "
        "conditional random field [5] and match them by record linkage [6], as was done for shipping manifests [7] and "
        "for parish registers [8].",
        """\
1. Garfield E. Citation indexes for science: a new dimension in documentation through association of ideas. Science. 1955;122(3159):108-11.
2. Giles CL, Bollacker KD, Lawrence S. CiteSeer: an automatic citation indexing system. In: Proceedings of the Third ACM Conference on Digital Libraries; 1998. p. 89-98.
3. Brin S, Page L. The anatomy of a large-scale hypertextual Web search engine. Comput Netw ISDN Syst. 1998;30(1-7):107-17.
4. Small H. Co-citation in the scientific literature: a new measure of the relationship between two documents. J Am Soc Inf Sci. 1973;24(4):265-9.
5. Lafferty J, McCallum A, Pereira F. Conditional random fields: probabilistic models for segmenting and labeling sequence data. In: Proc 18th Int Conf on Machine Learning; 2001. p. 282-9.
6. Fellegi IP, Sunter AB. A theory for record linkage. J Am Stat Assoc. 1969;64(328):1183-210.
7. Okafor C, Solheim M, Varga I. Linking shipping manifests across three harbour archives. J Arch Comput. 2021;6(1):1-15.
8. Varga I, Renner T. Segmenting parish registers with conditional random fields. J Arch Comput. 2019;4(2):31-44.""",
    ),
]

INVOICE = [
    ("Item", "Quantity", "Price", "Amount"),
    ("Archive boxes, acid-free", "40", "3.20", "128.00"),
    ("Cotton gloves, pair", "12", "1.50", "18.00"),
    ("Pencils, 2B", "24", "0.40", "9.60"),
    ("Total due within 30 days", "", "", "155.60"),
]
