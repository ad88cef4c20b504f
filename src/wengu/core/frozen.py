"""`@frozen` is `@dataclass(frozen=True, slots=True)`, at a tenth of the cost to a process's start.

A dataclass compiles each of its methods from source. A start defines some 150 classes, and uses a few dozen.
So here `__init__` is compiled at first use, and the other methods are ordinary functions.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import FrozenInstanceError, dataclass, field, fields, make_dataclass
from operator import attrgetter
from reprlib import recursive_repr
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from the signature, slowly
    made: Any = dataclass(slots=True, init=False, eq=False, repr=False)(cls)
    compared = _values_of([each.name for each in fields(made) if each.compare])

    def equals(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    methods = {
        "__init__": _InitAtFirstUse(made),
        "__eq__": equals,
        "__hash__": lambda self: hash(compared(self)),
        "__repr__": _repr,
        "__setattr__": _refuse,
        "__delattr__": _refuse,
        "__setstate__": _restore,
    }
    for name, method in methods.items():
        if vars(made).get(name) is None:
            setattr(made, name, method)
    result: type[T] = made
    return result


class _InitAtFirstUse:
    """Replaces itself with the `__init__` of a real frozen dataclass that has the same fields."""

    def __init__(self, cls: Any) -> None:
        self._cls = cls

    def __get__(self, instance: object, owner: type) -> Any:
        cls = self._cls
        members = {name: getattr(cls, name) for name in ("__doc__", "__post_init__") if hasattr(cls, name)}
        same = [(each.name, each.type, copy(each)) for each in fields(cls)]
        real: Any = make_dataclass(
            cls.__name__, same, namespace=members, frozen=True, slots=True, eq=False, repr=False
        )
        cls.__init__ = real.__init__
        return real.__init__.__get__(instance, owner)


def _values_of(names: Sequence[str]) -> Callable[[object], tuple[object, ...]]:
    if len(names) > 1:  # only then does attrgetter give a tuple
        return attrgetter(*names)
    return lambda instance: tuple(getattr(instance, name) for name in names)


@recursive_repr()
def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse(self: object, name: str, *_: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change the field {name!r} of a {type(self).__name__}")


def _restore(self: object, state: tuple[None, dict[str, object]]) -> None:
    """For `copy` and `pickle`, which would assign each slot."""
    for name, value in state[1].items():
        object.__setattr__(self, name, value)
