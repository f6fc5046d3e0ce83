"""Builds the linker's tables, and trains its models on a sample of the wiki's own links."""

import numpy as np

from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.linking.baselines.taxonomy_svm import starting_weights
from wikisense.linking.training import fitting as training
from wikisense.linking.training.examples import ENRICHING, NAMING, examples_of
from wikisense.linking.training.name_examples import name_examples_of
from wikisense.linking.training.tables import write_tables


def run(work: Workspace) -> None:
    store = work.store
    if not len(store.links.outgoing.ids) or not np.any(store.phrases.linked_in):
        raise UnsupportedError("its articles have no links to learn from")
    with work.part() as part:
        tables = write_tables(work, part)
        every_task = training.tasks_of(store)
        tasks = [task for task in every_task if task.purpose != NAMING]
        examples = zip(tasks, work.map("examples", examples_of, tasks, store, tables), strict=True)
        svm_weights = starting_weights(store.categories.count)
        samples = training.samples_of(examples, tables.topics, svm_weights)
        work.check_running()
        models = training.fit_models(samples, svm_weights)
        shards = [task.articles for task in every_task if task.purpose == NAMING]
        named = work.map("names", name_examples_of, shards, store, tables)
        models = models._replace(names=training.fit_names(named, models))
        models.write(part)
        for method, curve in training.precision_curves(samples[ENRICHING], models):
            part.append(f"precisions_{method}", curve)
    examples_used = sum(len(sample.roles) for sample in samples.values())
    work.summary.update(examples=examples_used, trees=len(models.ranker.leaves))
