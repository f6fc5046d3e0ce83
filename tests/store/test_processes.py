"""A wiki in ordinary programs: few descriptors, `close`, process pools, pickles and forks."""

import pickle
import subprocess
import sys

import pytest

import wikisense
from wikis import dump
from wikisense.errors import StoreError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="counts descriptors, and forks")

PRELUDE = """
import multiprocessing, os, resource, sys, threading, time, wikisense
from concurrent.futures import ProcessPoolExecutor
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
KB, TEXT = sys.argv[1], "Marie Curie moved to Paris. She loved the city."
"""


def output_of(script, kb):
    command = [sys.executable, "-c", PRELUDE + script, kb]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_ten_wikis_in_full_use_and_a_pool_need_few_descriptors(sample_kb):
    script = """
before = len(os.listdir("/proc/self/fd"))
wikis = [wikisense.open(KB) for _ in range(10)]
for wiki in wikis:
    wiki.link(TEXT), wiki.tag(TEXT), wiki.corefer(TEXT), wiki.relatedness(TEXT, "a city")
    wiki.search("cat"), wiki.ask("Where was Mozart born?"), wiki.page("Lion"), wiki.verify()
print(len(os.listdir("/proc/self/fd")) - before)
with ProcessPoolExecutor(2) as pool:
    print(list(pool.map(wiki.corefer, [TEXT] * 100)) == [wiki.corefer(TEXT)] * 100)
"""
    descriptors, agrees = output_of(script, sample_kb)
    assert (int(descriptors) < 20, agrees) == (True, "True")


def test_a_worker_loads_a_wiki_once_for_all_its_tasks(sample_kb):
    script = """
def attributes(wiki):
    vars(wiki)["tasks"] = vars(wiki).get("tasks", 0) + 1
    return wiki.tasks
with ProcessPoolExecutor(1) as pool:
    print(*pool.map(attributes, [wikisense.open(KB)] * 3))
"""
    assert output_of(script, sample_kb) == ["1", "2", "3"]


def test_a_fork_during_another_threads_first_call_works(sample_kb):
    script = """
wiki = wikisense.open(KB)
thread = threading.Thread(target=wiki.link, args=[TEXT])
thread.start()
while "numba" not in sys.modules:
    time.sleep(0.001)
child = multiprocessing.get_context("fork").Process(target=wiki.link, args=[TEXT], daemon=True)
child.start()
child.join(600)
print(child.exitcode)
"""
    assert output_of(script, sample_kb) == ["0"]


def test_closing_frees_the_build_and_later_calls_say_so(build, tmp_path):
    with build(("Lion", "A cat."), stages=["esa"]) as wiki:
        wiki.concepts("cat")
    build(("Lion", "A big cat."), stages=[])
    assert [path.name for path in (tmp_path / "kb/generations").iterdir()] == ["2"]
    for call in (wiki.info, lambda: wiki.page("Lion"), lambda: wiki.concepts("cat")):
        with pytest.raises(StoreError, match="closed"):
            call()
    wiki.close()
    assert repr(wiki) == "<Wiki, closed>"


def test_a_pickle_outlasts_a_rebuild_but_not_a_change_of_wiki(build, write, tmp_path):
    wiki = build(("Lion", "A cat."), stages=[])
    saved = pickle.dumps(wiki)
    build(("Lion", "A big cat."), stages=[])
    assert pickle.loads(saved).page("Lion").text == "A cat."
    wiki.close()
    build(("Lion", "A big wild cat."), stages=[])
    assert pickle.loads(saved).page("Lion").text == "A big wild cat."
    other = write(dump(("Lion", "A pub."), base="https://other.test/wiki/Main"), "other.xml")
    wikisense.build(other, tmp_path / "kb", stages=[], replace=True)
    with pytest.raises(StoreError, match=r"now holds other\.test"):
        pickle.loads(saved)
