"""Small files and knowledge bases under the names that the manual's examples use."""

import bz2
import gzip
import json
import re
import shutil

import wikis
import wikisense
from dump_server import sql_table
from wikisense.sample import SAMPLE_DUMP

SAMPLE = SAMPLE_DUMP.read_bytes()
ENGLISH = [("Otter", "An otter swims in a [[lake]]."), ("Lake", "A lake is still water.")]
GERMAN = wikis.dump(("Hund", "Der Hund jagt die [[Katze]]."), ("Katze", "Ein Tier."), lang="de")
SPANISH = wikis.dump(
    ("Perro", "El perro es un animal que vive con la gente. [[en:Dog]]"),
    ("Río", "El río lleva agua, y se desborda en primavera. [[en:River]]"),
    ("Viena", "Viena es la capital de [[Austria]] desde 1918. [[en:Vienna]]"),
    ("Austria", "Austria es un país con una gran catedral. [[en:Austria]]"),
    lang="es",
).replace(b"testwiki", b"eswiki")
WIKTIONARY = wikis.dump(
    ("hound", "==English==\n===Noun===\n# A [[dog]] for hunting."),
    ("dog", "==English==\n===Noun===\n# A tame animal that barks."),
    ("oar", "==English==\n===Noun===\n# A pole for rowing."),
    base="https://en.wiktionary.org/wiki/Main_Page",
    case="case-sensitive",
).replace(b"testwiki", b"enwiktionary")

STORY = "Marie Curie moved to Paris. She loved the city."
DOCUMENTS = [
    {"id": "d1", "title": "Kidneys", "text": "Kidney failure is treated in Vienna."},
    {"id": "d2", "title": "Grunge", "text": "Kurt Cobain sang with Nirvana in Seattle."},
]
RATED = [("lion", "tiger", 9), ("piano", "opera", 7), ("bank", "money", 8), ("moon", "cheese", 1)]
TURTLE = """@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
<http://example.org/d#char=0,20> a nif:Context ; nif:isString "Cobain left Seattle." .
"""
GAP = f"""ID,Text,Pronoun,Pronoun-offset,A,A-offset,A-coref,B,B-offset,B-coref,URL
t-1,{STORY},She,28,Marie Curie,0,TRUE,Paris,21,FALSE,
""".replace(",", "\t")
# Each word of a sentence, with its chain in CoNLL-2012 and in CoNLL-U.
CHAINS = [
    [("Mozart", "(1)", "Entity=(1)"), ("played", "-", "_"), (".", "-", "_")],
    [("He", "(1)", "Entity=(1)"), ("smiled", "-", "_"), (".", "-", "_")],
]


def _json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def _table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def _conll(row):
    rows = ([row(n, *token) for n, token in enumerate(sentence, 1)] for sentence in CHAINS)
    return "".join(_table(sentence, "\t") + "\n" for sentence in rows)


def _files():
    """By name. The name's ending says how each is compressed."""
    small = wikis.dump(*ENGLISH)
    conll = _conll(lambda n, word, chain, _: ("d", 0, n - 1, word, chain))
    conllu = "# newdoc id = d\n" + _conll(lambda n, word, _, chain: (n, word, *"_" * 7, chain))
    mention = {"start": 0, "end": 6, "title": "Kurt Cobain"}
    return {
        **dict.fromkeys(["dump.xml", "simplewiki.xml.bz2", "enwiki.xml.bz2"], SAMPLE),
        **dict.fromkeys(["dump.xml.bz2", "dump-1.xml.bz2", "new-export.xml.gz"], small),
        "dump-2.xml.bz2": wikis.dump(wikis.page("Reed", "It grows by a [[lake]].", id=9)),
        "dewiki-20261101-pages-articles.xml.bz2": GERMAN,
        "dewiki-20261101-redirect.sql.gz": gzip.decompress(sql_table("redirect")),
        "page_props.sql.gz": gzip.decompress(_wikidata_id_of_london()),
        **dict.fromkeys(
            ["news.jsonl", "papers.jsonl"],
            _json_lines(*DOCUMENTS),
        ),
        **dict.fromkeys(["notes/curie.txt", "story.txt"], STORY),
        "vault/Backups.md": "They copy the [[Database]] every night.",
        "vault/Database.md": "It holds the orders. Backups protect it.",
        "reviews.csv": "id,text\n1,Ada Moss liked Paris.\n",
        "products.csv": "id,title,price,kind\n1,piano,900,music\n",
        "pairs.csv": _table([("word1", "word2", "score"), *RATED]),
        "ws353.tsv": _table(RATED, "\t"),
        "topics.txt": "1\tkidney failure\n",
        "qrels.txt": "1 0 d1 1\n",
        "scifact/corpus.jsonl": _json_lines(
            *({"_id": d["id"], "text": d["text"]} for d in DOCUMENTS)
        ),
        "scifact/queries.jsonl": _json_lines({"_id": "1", "text": "kidney failure"}),
        "scifact/qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\td1\t1\n",
        "docs.jsonl": _json_lines({"text": "Cobain left Seattle.", "mentions": [mention]}),
        "judged.csv": "topic,source,text,good\nMozart,Salzburg,Mozart was born there.,1\n",
        "document.ttl": TURTLE,
        "test.jsonl": _json_lines({"question": "Where was Mozart born?", "answer": "Salzburg"}),
        "train.conll": f"#begin document (d); part 000\n{conll}#end document\n",
        **dict.fromkeys(["more.conllu.gz", "test.conllu"], conllu),
        "gap-test.tsv": GAP,
    }


def _wikidata_id_of_london():
    page_id = re.search(rb"<title>London</title>.*?<id>(\d+)", SAMPLE, re.S)[1]
    return sql_table("page_props", [(int(page_id), "wikibase_item", "Q84", None)])


def stock(folder):
    for name, content in _files().items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        compress = {".gz": gzip.compress, ".bz2": bz2.compress}.get(path.suffix, bytes)
        path.write_bytes(compress(content.encode() if isinstance(content, str) else content))
    sources = [folder / "dump.xml", folder / "page_props.sql.gz"]
    wikisense.build(sources, folder / "kb", holdout=["Freddie Mercury", "Capybara"])
    shutil.copytree(folder / "kb", folder / "enwiki")
    for name, dump in ("eswiki", SPANISH), ("enwiktionary", WIKTIONARY):
        (folder / f"{name}.xml").write_bytes(dump)
        wikisense.build(folder / f"{name}.xml", folder / name)
    (folder / "spanish.jsonl").write_text(_json_lines({"id": "a", "text": "La gran catedral."}))


def stock_mirror(server):
    for name, dump in ("simplewiki", SAMPLE), ("dewiki", GERMAN), ("enwiktionary", WIKTIONARY):
        server.add_run(name, "20261101", [bz2.compress(dump)])
