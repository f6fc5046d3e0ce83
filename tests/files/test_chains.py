import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.errors import InputError
from wikisense.files.chains import read_chains
from wikisense.files.gap import GapPassage, is_gap, read_gap

CONLL = """#begin document (news); part 000
news 0 0 Ann NNP (1|(2
news 0 1 's POS 2)
news 0 2 dog NN 1)
news 0 3 -LRB- ( -
news 0 4 Rex NNP (1)
news 0 5 -RRB- ) -

news 0 0 She PRP (2)
news 0 1 left VBD -
#end document
"""
CONLLU = """# newdoc id = one
1-2 Ann's _ _ _ _ _ _ _ _
1 Ann _ _ _ _ _ _ _ Entity=(e1-animal-1(e2-person-1-Ann_%28poet%29
2 's _ _ _ _ _ _ _ Entity=e2)
3 dog _ _ _ _ _ _ _ Entity=e1)|SpaceAfter=No
4 . _ _ _ _ _ _ _ _

1 She _ _ _ _ _ _ _ Entity=(e2-person-1)
1.1 it _ _ _ _ _ _ _ Entity=(e1-animal-1)
# newdoc id = two
1 He _ _ _ _ _ _ _ Entity=(e1[1/2]-person)
2 too _ _ _ _ _ _ _ Entity=(e1[2/2]-person)
""".replace(" _", "\t_")
GAP = """ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref
1\tAnn met Sue. She left.\tShe\t13\tAnn\t0\tTRUE\tSue\t8\tFALSE
"""


def shown(documents):
    return [(text, [[text[a:b] for a, b in c] for c in chains]) for _, text, chains in documents]


@pytest.mark.parametrize(
    "content", [CONLL, CONLL.replace(" ", "\t"), "\ufeff" + CONLL.replace("\n", " \r\n")]
)
def test_conll_2012(write, content):
    chains = [["Ann's", "She"], ["Ann's dog", "Rex"]]
    assert shown(read_chains(write(content.encode()))) == [("Ann's dog (Rex)\nShe left", chains)]


def test_corefud(write):
    assert shown(read_chains(write(CONLLU.replace("\t", " ").encode()))) == [
        ("Ann's dog.\nShe", [["Ann's", "She"], ["Ann's dog"]]),
        ("He too", [["He"]]),
    ]


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=1))
def test_any_nesting_is_read_back(tmp_path_factory, spans):
    marks = [[] for _ in range(9)]
    for chain, (first, more) in enumerate(spans):
        marks[first].append(f"({chain}" if more else f"({chain})")
        marks[first + more] += [f"{chain})"] * bool(more)
    path = tmp_path_factory.getbasetemp() / "nested.conll"
    path.write_text("".join(f"d 0 {n} w {'|'.join(m) or '-'}\n" for n, m in enumerate(marks)))
    wanted = sorted([(2 * first, 2 * (first + more) + 1)] for first, more in spans)
    assert read_chains(path)[0].clusters == wanted


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CONLL.replace("NN 1)", "NN -"), "line 2: a mention of chain 1 never ends"),
        (CONLL.replace("(1|(2", "(1"), "line 3: a mention of chain 2 ends, but none has begun"),
        (CONLL.replace("(1)", "one"), "line 6: cannot read the chains 'one'"),
        ("Ann B-PER\n", "line 1: cannot read 'Ann B-PER'"),
        ("", "has no coreference chains"),
    ],
)
def test_bad_chains_are_named(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_chains(write(content.encode()))


@pytest.mark.parametrize("content", [GAP, GAP.replace("\t", ";").replace("TRUE", "true")])
def test_gap(write, content):
    path, names = write(content.encode()), [((0, 3), True), ((8, 11), False)]
    assert is_gap(path)
    assert read_gap(path) == [GapPassage("Ann met Sue. She left.", (13, 16), names)]
    assert not is_gap(write(CONLL.encode()))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("13", "12", "line 2: the text does not have 'She'"), ("TRUE", "?", "TRUE or FALSE")],
)
def test_bad_gap_is_named(write, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_gap(write(GAP.replace(old, new).encode()))
