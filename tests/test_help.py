"""`help()` is useful for every public name, and its examples are true."""

import doctest
import inspect
from functools import cached_property

import matplotlib as mpl
import numpy as np
import pytest

import lifegame as lg


def members_of(value):
    """Its public methods and properties that lifegame defines."""
    owners = [each for each in getattr(value, "__mro__", []) if "lifegame" in each.__module__]
    kinds = property, cached_property, classmethod, type(members_of)
    return {
        name
        for owner in owners
        for name, member in vars(owner).items()
        if isinstance(member, kinds) and not name.startswith("_")
    }


@pytest.mark.parametrize("name", lg.__all__)
def test_each_public_name_and_member_has_a_docstring(name):
    value = getattr(lg, name)
    assert value.__doc__
    assert not value.__doc__.startswith(f"{name}(")  # That is what a dataclass makes up.
    assert [each for each in members_of(value) if not inspect.getdoc(getattr(value, each))] == []


@pytest.mark.parametrize("name", [None, *lg.__all__])
def test_the_examples_are_true(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mpl.use("agg")
    subject, runner = getattr(lg, name) if name else lg, doctest.DocTestRunner()
    for examples in doctest.DocTestFinder().find(subject, extraglobs={"lg": lg, "np": np}):
        runner.run(examples)
    assert runner.failures == 0
    assert runner.tries or ">>>" not in subject.__doc__
