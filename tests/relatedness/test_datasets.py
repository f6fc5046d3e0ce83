import pytest

from wikisense.errors import InputError
from wikisense.relatedness.evaluation.scoring import read_ratings


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "pairs.csv").write_text(content, encoding="utf-8")
        return read_ratings(tmp_path, **options)

    return read


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("cat,dog,7.5\nup,down,1\n", {}),
        ("cat;dog;7,500\nup;down;1\n", {}),
        ('cat,dog,"7,5"\nup,down,1\n', {}),
        ("word1\tword2\tPOS\tSimLex999\ncat\tdog\tN\t7.5\nup\tdown\tA\t1\n", {}),
        ("Score,a,b\n7.5,cat,dog\n1,up,down\n", {}),
        ("id,a,b,votes\n1,cat,dog,7.5\n2,up,down,1\n", {}),
        ("7.5,cat,dog\n1,up,down\n", {"columns": ["2", "3", "1"]}),
        ("set,x,y,z\nq,cat,dog,7.5\nq,up,down,1\n", {"columns": ["X", "Y"]}),
    ],
)
def test_ratings_are_found(read, content, options):
    rated = read(content, **options)
    assert rated.pairs == [("cat", "dog"), ("up", "down")]
    assert rated.ratings == [7.5, 1]
    assert not rated.group_by_first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word1,word2,score\n", "no rated pairs"),
        ("cat,dog\n", "three columns"),
        ("a,b,score\ncat,dog,nan\n", "line 2.*'nan', is not a number"),
        ("a,b,score\ncat,dog,1e999\n", "line 2.*not a number"),
        ("a,b,score\ncat,dog,\n", "line 2.*not a number"),
        ("a,b,score\ncat,dog,7,5\n", "line 2: the row has 4 cells"),
        ("cat\tdog\t950\nup\tdown\t1,200\n", "line 2.*decimals or thousands"),
        ("a,b,similarity,relatedness\ncat,dog,1,2\n", "'similarity' or 'relatedness'"),
        ("a,b,score\ncat,dog,7\nTotal,,7\n", "line 3: a rated pair needs two texts"),
        ("0,1,0.5\n", "no .*documents.txt"),
    ],
)
def test_errors(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_numbers_are_lines_of_the_documents(read, tmp_path):
    (tmp_path / "documents.txt").write_bytes(b"zero\r\n\r\ntwo\x0cpages\r\n")
    (tmp_path / "other.txt").write_text("x\ny\nz\n")
    assert read("0,2,0.5\n").pairs == [("zero", "two\x0cpages")]
    assert read("0,2,0.5\n", documents=tmp_path / "other.txt").pairs == [("x", "z")]
    for absent in (1, 3):
        with pytest.raises(InputError, match=f"line 1: there is no document '{absent}'"):
            read(f"0,{absent},0.5\n")


def test_ranks_group_when_they_start_anew(read):
    by_seed = "a,b,rank\np,q,1\np,r,2\ns,t,1\ns,u,2\n"
    assert read(by_seed).group_by_first
    assert read(by_seed).ratings == [-1, -2, -1, -2]
    assert not read(by_seed, group_by_first=False).group_by_first
    assert not read("a,b,score,rank\np,q,9,1\np,r,8,2\ns,t,7,3\n").group_by_first


def test_a_folder_of_several_tables_lists_them(tmp_path):
    (tmp_path / "de.tsv").touch()
    (tmp_path / "en.tsv").touch()
    with pytest.raises(InputError, match=r"de\.tsv, en\.tsv"):
        read_ratings(tmp_path)


def test_published_sets_match_a_plain_split(data):
    paths = sorted(data.glob("eval/*-relatedness/*/*.tsv"))
    assert paths
    for path in paths:
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")[1:-1]]
        rated = read_ratings(path)
        if path.parent.name == "lee50":
            texts = path.with_name("documents.txt").read_text("utf-8").split("\n")
            rows = [(texts[int(a)], texts[int(b)], rating) for a, b, rating in rows]
        # A cell that is wholly in quotes may be read as a quoted one.
        read = [text.strip('" ') for pair in rated.pairs for text in pair]
        assert read == [text.strip().strip('" ') for row in rows for text in row[:2]], path
        assert rated.ratings == [float(row[2]) for row in rows], path
        assert rated.group_by_first == (path.parent.name == "kore")
