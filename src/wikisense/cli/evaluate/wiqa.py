"""The command `evaluate snippets`."""

from pathlib import Path

from wikisense.cli import command, output, wiqa
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError

_COLUMNS = ("method", "topics", "mean_yield", "mrr", "p_10", "precision", "returned", "unjudged")


def _add_snippets(parser: Parser) -> None:
    add = parser.add_argument
    add("tables", nargs="*", type=Path, metavar="TABLE", help="topic, source, text or hash, good")
    add("--topic", action="append", default=[], metavar="TITLE", help="a topic not yet judged")
    add("--pool", type=Path, metavar="FILE", help="write the unjudged sentences to a new table")
    wiqa.add_other(parser)
    command.add_kb(parser)
    command.add_encoder(parser)
    command.add_json(parser)


def _snippets(arguments: Arguments) -> None:
    from wikisense.wiqa import evaluation

    if arguments.pool:
        evaluation.check_pool_name(arguments.pool)
    wiki, other = command.wiki_of(arguments), wiqa.other_of(arguments)
    judged = evaluation.read_judgements(arguments.tables, wiki, other)
    added = [evaluation.topic_title(wiki.store, title) for title in arguments.topic]
    judged = evaluation.Judgements(list(dict.fromkeys(judged.topics + added)), judged.verdicts)
    if not judged.topics:
        raise InputError("There are no topics. Give a table of judgements, or --topic and --pool.")
    if not (judged.verdicts or arguments.pool):
        raise InputError("No sentence is judged. Fill in the column `good`, or write a --pool.")
    runs = {
        name: evaluation.run_of(wiki, name, judged.topics, other) for name in evaluation.METHODS
    }
    if arguments.pool:
        count = evaluation.write_pool(arguments.pool, list(runs.values()), judged)
        say(f"Wrote {count:,} sentences to judge to {arguments.pool}.")
    if judged.verdicts:
        records = [evaluation.score_run(name, run, judged).to_dict() for name, run in runs.items()]
        output.write_records(records, _COLUMNS, as_json=arguments.json)


TASKS = [Command("snippets", "score snippets on judged sentences", _add_snippets, _snippets)]
