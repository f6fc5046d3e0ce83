"""Every entry of `operations.py` can be served, and every call has an entry."""

import argparse
import inspect

import pytest

from wikisense import Index, Wiki
from wikisense.cli.main import GROUPS
from wikisense.operations import INDEX, OPERATIONS, WIKI

pydantic = pytest.importorskip("pydantic")

from wikisense.dispatch.endpoints import ENDPOINTS  # noqa: E402

# These take or make files or other objects, change something, or have a route of another name.
NOT_SERVED = {
    WIKI: "info verify close pack export index open_index with_aliases with_encoder bridge combine",
    INDEX: "verify close reload add delete sync refresh search_many rank",
}


@pytest.mark.parametrize(("owner", "kind"), [(WIKI, Wiki), (INDEX, Index)])
def test_every_public_method_is_an_operation(owner, kind):
    methods = {name for name, _ in inspect.getmembers(kind, callable) if name[0] != "_"}
    declared = {operation.name for operation in OPERATIONS if owner in operation.on}
    assert methods - set(NOT_SERVED[owner].split()) == declared


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda endpoint: endpoint.name)
def test_an_operation_has_schemas_for_its_request_and_its_result(endpoint):
    assert endpoint.summary
    assert endpoint.body.model_json_schema()["additionalProperties"] is False
    assert pydantic.TypeAdapter(endpoint.returns).json_schema()


def test_no_two_routes_or_commands_have_one_name():
    commands = [command for group in GROUPS.values() for command in group]
    for named in ENDPOINTS, commands:
        assert len({each.name for each in named}) == len(named)
    for command in commands:
        command.add_arguments(argparse.ArgumentParser())
