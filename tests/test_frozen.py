import copy
import inspect
from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from wengu.core.frozen import frozen


def kinds(decorator):
    @decorator
    class Empty:
        pass

    @decorator
    class One:
        name: str

    @decorator
    class More(One):
        size: int = 0
        note: str = field(default="", compare=False)
        key: str = field(default="", repr=False)

    return [Empty(), One("a"), One("a"), One("b"), More("a"), More("a", note="x"), More("a", key="k"), ("a",)]


def test_it_compares_hashes_and_prints_as_a_dataclass_does():
    def seen(values):
        return [(repr(each), hash(each), [each == other for other in values]) for each in values]

    assert seen(kinds(frozen)) == seen(kinds(dataclass(frozen=True, slots=True)))


def test_it_changes_only_by_a_copy_and_keeps_its_own_methods():
    @frozen
    class Secret:
        text: str

        def __repr__(self):
            return "hidden"

    with pytest.raises(FrozenInstanceError):
        Secret("a").text = "b"
    assert replace(Secret("a"), text="b") == Secret("b")
    assert repr(Secret("a")) == "hidden"


def test_it_is_made_and_copied_as_a_dataclass_is():
    @frozen
    class Base:
        size: int

        def __post_init__(self):
            if self.size < 0:
                raise ValueError("negative")

    @frozen
    class Box(Base):
        items: list[str] = field(default_factory=list, kw_only=True)

    assert not inspect.isfunction(vars(Box)["__init__"])  # nothing is compiled before the first use
    assert str(inspect.signature(Box)) == "(size: int, *, items: list[str] = <factory>) -> None"
    assert Base(1).size == 1
    assert Box(1).items is not Box(1).items
    assert copy.deepcopy(Box(1, items=["a"])) == Box(1, items=["a"])
    with pytest.raises(ValueError, match="negative"):
        Box(-1)
    with pytest.raises(FrozenInstanceError):
        del Box(1).size
