"""Writes the page's `messages.d.ts` from the Python models and the commands' annotations.

Run it after changing either: python tests/app/web/message_types.py
"""

import ast
import inspect
import json
import re
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel

from lifegame.app.session.commands import COMMANDS
from lifegame.app.session.tasks import Task
from lifegame.app.web import messages
from lifegame.app.web.host_commands import HOST_COMMANDS

TARGET = Path(__file__).parents[3] / "src/lifegame/static/messages.d.ts"
ALL_COMMANDS = dict(sorted((COMMANDS | HOST_COMMANDS).items()))
HEADER = (
    "// Generated from the Python models. Do not edit: run python tests/app/web/message_types.py"
)
SIMPLE_TYPES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "unknown",
    Task: "null",  # A task's outcome comes in a later scene.
}


class Translator:
    """Turns annotations into TypeScript, and declares an interface for each model in them."""

    def __init__(self):
        self.interfaces = {}

    def type_of(self, hint):
        origin, parts = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            return " | ".join(map(self.type_of, parts))
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin is list or (origin is tuple and parts[-1] is ...):
            item = self.type_of(parts[0])
            return f"({item})[]" if "|" in item else f"{item}[]"
        if origin is tuple:
            return f"[{', '.join(map(self.type_of, parts))}]"
        if hint in SIMPLE_TYPES:
            return SIMPLE_TYPES[hint]
        if hint not in self.interfaces:
            self.interfaces[hint] = self._model(hint)
        return hint.__name__

    def arguments_of(self, name, function):
        """A command as the page sends it. Its bytes, if it takes any, travel separately."""
        hints, fields = get_type_hints(function), [f'do: "{name}"']
        for parameter in list(inspect.signature(function).parameters.values())[1:]:
            if parameter.name != "data":
                mark = "" if parameter.default is parameter.empty else "?"
                fields.append(f"{parameter.name}{mark}: {self.type_of(hints[parameter.name])}")
        return f"{{ {'; '.join(fields)} }}"

    def _model(self, model):
        hints = get_type_hints(model)
        if is_typeddict(model):
            required = {name: name in model.__required_keys__ for name in hints}
        elif inspect.isclass(model) and issubclass(model, BaseModel):
            required = {name: field.is_required() for name, field in model.model_fields.items()}
        else:
            raise TypeError(f"{model} has no TypeScript form: use a TypedDict")
        notes = field_docstrings(model)
        members = [
            (name if is_required else f"{name}?", self.type_of(hints[name]), notes.get(name))
            for name, is_required in required.items()
        ]
        return interface(model.__name__, model.__doc__, members)


def field_docstrings(model):
    """The string under each field of a class or its bases. Python keeps them only in the source."""
    found = {}
    definition = ast.parse(inspect.getsource(model)).body[0]
    for base in definition.bases:
        if is_typeddict(parent := getattr(inspect.getmodule(model), base.id)):
            found |= field_docstrings(parent)
    for field, below in pairwise(definition.body):
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
            found[field.target.id] = below.value.value
    return found


def comment(docstring, indent=""):
    """A line with the docstring's first paragraph, or no line if there is no docstring."""
    if not docstring:
        return []
    summary = " ".join(re.split(r"\n\s*\n", docstring)[0].split())
    return [f"{indent}/** {summary} */"]


def interface(name, docstring, members):
    lines = [*comment(docstring), f"export interface {name} {{"]
    for member, type_, note in members:
        lines += [*comment(note, "  "), f"  {member}: {type_};"]
    return "\n".join([*lines, "}"])


def declarations():
    """The whole text of `messages.d.ts`."""
    translator, arguments, results = Translator(), [], []
    for model in (messages.Screen, messages.EncodedScene, messages.Reply, messages.Refusal):
        translator.type_of(model)
    for name, function in ALL_COMMANDS.items():
        arguments.append((name, translator.arguments_of(name, function), function.__doc__))
        results.append((name, translator.type_of(get_type_hints(function)["return"]), None))
    parts = [
        HEADER,
        *translator.interfaces.values(),
        interface("Commands", "Each command, with its arguments.", arguments),
        interface("Results", "What each command returns.", results),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    TARGET.write_text(declarations(), "utf-8", newline="\n")
