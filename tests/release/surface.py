"""What the product offers to programs, as sets of plain statements. A later version may only add to them."""

import argparse
import inspect
import io
import json
from contextlib import suppress
from importlib import import_module
from unittest import mock

from django.core.management import call_command

from fbd_engine import cli
from fbd_engine.client import Client
from tests.release import tables

PACKAGES = ("experimenter.core", "fairbridge.core", "synthetic.core")
#: The methods that a notebook calls, which are public in spite of their names.
_NOTEBOOK = ("_repr_html_",)
_CHOICES = ("allOf", "oneOf", "anyOf")


def python():
    statements = set()
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            statements.update(_signature(f"{package.__name__}.{name}", getattr(package, name)))
    for offered in (Client, Client.submit, Client.gate, Client.ask):
        statements.update(_signature(f"fbd_engine.client.{offered.__qualname__}", offered))
    for source, result in _results().items():
        statements.add(f"{source} returns {type(result).__name__}")
        for name in dir(result):
            if name.startswith("_") and name not in _NOTEBOOK:
                continue
            statements.add(f"{source} has {name}")
            if inspect.ismethod(getattr(result, name)):
                statements.update(_signature(f"{source}.{name}", getattr(result, name)))
        if hasattr(result, "to_frame"):
            statements.update(f"{source}.to_frame has the column {name}" for name in result.to_frame())
    return statements


def _results():
    """One of each kind of object that the public functions return."""
    from experimenter.core import agreement, audit, mitigate, monitor, profile
    from fairbridge.core import advise
    from synthetic.core import synthesize

    loans = tables.loans(300)[["sex", "income", "repaid", "approved", "day"]]
    roles = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"]}
    limits = {"demographic_parity": 0.5}
    mitigation = mitigate(
        loans, **roles, limits=limits, learner="logistic", methods=["reweighing"], inputs=["income"]
    )
    return {
        "audit()": audit(loans, **roles, decision="approved", limits=limits),
        "audit(value)": audit(loans, sensitive=["sex"], value="income"),
        "audit(rank)": audit(tables.lists(), sensitive=["sex"], rank="place", ranking="list", top_k=3),
        "profile()": profile(loans),
        "mitigate()": mitigation,
        "mitigate().model()": mitigation.model("reweighing"),
        "monitor()": monitor(loans, **roles, decision="approved", time="day", every="month", limits=limits),
        "agreement()": agreement(tables.ratings(), item="item", rater="rater", label="verdict"),
        "advise()": advise({"is_ai": False}),
        "synthesize()": synthesize(scenario="credit", rows=50),
    }


def _signature(name, function):
    required = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name} takes {parameter.name} by name"
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} takes {parameter.name} in position {position}"
        if parameter.default is parameter.empty:
            required.append(parameter.name)
        elif not callable(parameter.default):
            yield f"{name} has the default {parameter.name}={parameter.default!r}"
    yield f"{name} requires {sorted(required)}"


class _Parsing(BaseException):
    """Stops a command once it has built its parser."""


def flags():
    statements = set()
    for name, (module, summary) in cli.COMMANDS.items():
        if summary:
            stop = mock.patch.object(
                argparse.ArgumentParser, "parse_args", autospec=True, side_effect=_Parsing
            )
            with stop as parse, suppress(_Parsing):
                import_module(module).main([])
            statements.update(_flags(f"fbd {name}", parse.call_args.args[0]))
    return statements


def _flags(command, parser):
    positional = [action for action in parser._actions if not action.option_strings]
    required = []
    for action in parser._actions:
        for flag in action.option_strings or [f"argument {positional.index(action)}"]:
            yield f"{command} {flag} takes {1 if action.nargs is None else action.nargs} values"
            yield from (f"{command} {flag} accepts {choice!r}" for choice in action.choices or ())
            if isinstance(action, argparse._AppendAction):
                yield f"{command} {flag} can be repeated"
            if type(action.default) in (int, float, str) and action.default != argparse.SUPPRESS:
                yield f"{command} {flag} has the default {action.default!r}"
            if action.required:
                required.append(flag)
        if isinstance(action, argparse._SubParsersAction):
            for step, inner in action.choices.items():
                yield from _flags(f"{command} {step}", inner)
    yield f"{command} requires {sorted(required)}"


def api():
    call_command("spectacular", "--format", "openapi-json", stdout=(printed := io.StringIO()))
    schema = json.loads(printed.getvalue())
    components, statements = schema["components"]["schemas"], set()
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            route, parameters = f"{method.upper()} {path}", operation.get("parameters", [])
            required = sorted(parameter["name"] for parameter in parameters if parameter.get("required"))
            statements.add(f"{route} requires {required}")
            for parameter in parameters:
                place = f"{route} {parameter['in']} {parameter['name']}"
                statements.update(_fields(place, parameter["schema"], components, sent=True))
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                statements.update(_fields(f"{route} {media}", body["schema"], components, sent=True))
            for status, response in operation["responses"].items():
                statements.add(f"{route} answers {status}")
                for media, body in response.get("content", {}).items():
                    place = f"{route} {status} {media}"
                    statements.update(_fields(place, body["schema"], components, sent=False))
    return statements


def _fields(place, schema, components, *, sent, within=()):
    """An untyped field says only that it exists, so it is free to gain a type."""
    yield f"{place} exists"
    if "$ref" in schema and schema["$ref"] not in within:
        named = components[schema["$ref"].rpartition("/")[2]]
        yield from _fields(place, named, components, sent=sent, within=(*within, schema["$ref"]))
    for choice in (choice for keyword in _CHOICES for choice in schema.get(keyword, [])):
        yield from _fields(place, choice, components, sent=sent, within=within)
    if schema.get("type", "null") != "null":
        yield f"{place} is of type {schema['type']}"
    yield from (f"{place} can be {value!r}" for value in schema.get("enum", []))
    if sent and schema.get("nullable"):
        yield f"{place} can be None"
    if sent and "default" in schema:
        yield f"{place} has the default {schema['default']!r}"
    if sent and "properties" in schema:
        yield f"{place} requires {sorted(schema.get('required', []))}"
    for name, field in schema.get("properties", {}).items():
        yield from _fields(f"{place}.{name}", field, components, sent=sent, within=within)
    if schema.get("items"):
        yield from _fields(f"{place}[]", schema["items"], components, sent=sent, within=within)


SURFACES = {"python": python, "flags": flags, "api": api}
