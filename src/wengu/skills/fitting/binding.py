"""Giving each value of a request its place in a wording. One that is left over makes the rest a guess."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

from wengu.core.frozen import frozen
from wengu.core.patterns import Pattern
from wengu.skills.fitting.familiar import is_another_format, is_familiar
from wengu.skills.fitting.frame import MEASURES, Frame, Wording
from wengu.skills.fitting.lexicon import Word, is_chinese
from wengu.skills.fitting.mentions import find_codes, find_free_text, find_known, is_file
from wengu.skills.fitting.phrases import is_free_text
from wengu.skills.fitting.readings import readings, without_strays
from wengu.skills.fitting.sorts import sort_of
from wengu.skills.fitting.verbatim import is_doubtful, is_unlike
from wengu.skills.recipe import Parameter
from wengu.skills.values import Value, same_number

_LONGEST_CHINESE_NAME = 4
_YEAR = Pattern(r"(?:19|20)\d\d")
_BRINGS_IN = frozenset({"that", "know", "say", "says", "said", "saying", "说", "反映"})


@frozen
class Binding:
    values: dict[str, str]
    asked: Frame
    is_clear: bool
    """No other way to place the values is as good, and none of them is a guess."""
    clashes: bool
    """A value comes in another unit than its parameter."""
    units_kept: int
    has_path: bool
    has_loose_text: bool
    """Free text that no colon or quotation marks off. It may have taken in the name of another task."""
    implied: frozenset[str]
    """The units of parameters that the request leaves out."""
    familiar: int
    """How many values are named or shaped like the taught ones."""
    has_another_format: bool


def bind(
    request: str,
    wording: Wording,
    parameters: Mapping[str, Parameter],
    workspace: Path | None,
    *,
    partly: bool = False,
    taught: Collection[str] = (),
    in_either_order: bool = False,
) -> Binding | None:
    """With `partly`, any parameter may go without a value. `taught` are meanings that are no value."""

    def best(ways: Iterable[tuple[list[Value], bool]]) -> Binding | None:
        bindings = filter(
            None,
            (
                _bound(request, values, is_plain, wording, parameters, workspace, partly, in_either_order)
                for values, is_plain in ways
                if len(values) <= len(wording.holes)
            ),
        )
        if not any(map(is_free_text, parameters.values())):
            return max(bindings, key=lambda each: each.is_clear, default=None)
        # Free text may reach further than the name or the colon that first suggests it.
        return min(bindings, key=lambda each: _leftovers(each.asked, wording.frame), default=None)

    ways = list(readings(request, wording, parameters, workspace, taught))
    if (whole := best(ways)) or partly:
        return whole
    kinds = {each.type for each in parameters.values()}
    if kinds <= {"word", "text"}:  # any word may pass for those
        return None
    return best((without_strays(values, wording, kinds), False) for values, _ in ways)


def _leftovers(asked: Frame, known: Frame) -> int:
    new = (word for word in asked.content.values() if word.role != "soft" and not known.has(word))
    return len(list(new)) + sum(not asked.has(word) for word in known.content.values())


def _bound(
    request: str,
    values: Sequence[Value],
    is_plain: bool,
    wording: Wording,
    parameters: Mapping[str, Parameter],
    workspace: Path | None,
    partly: bool,
    in_either_order: bool,
) -> Binding | None:
    asked = Frame.around(request, values)
    places, is_clear = _place(values, asked, wording, parameters)
    holes = [wording.holes[place] for place in places]
    bound = {hole: value.text for hole, value in zip(holes, values, strict=False) if isinstance(hole, str)}
    needed = [name for name, parameter in parameters.items() if parameter.default is None]
    if len(places) < len(values) or not (partly or all(name in bound for name in needed)):
        return None
    numbers = [n for n, value in enumerate(values) if value.kind == "number"]
    units = [(a, b) for n in numbers if (a := wording.frame.unit(places[n])) and (b := asked.unit(n))]
    left_out = [wording.frame.unit(n) for n in range(len(wording.holes)) if n not in places]
    has_constants = all(hole in holes for hole in wording.holes if isinstance(hole, Value))
    is_guess = any(_is_guess(value, request, workspace) for value in values)
    is_guess |= any(asked.trades_places(n, wording.frame, places[n]) for n in numbers)
    # The noun after "how many" is what a question asks for, so it is a value only where the wording's was.
    words = [n for n, value in enumerate(values) if value.kind in ("word", "text")]
    is_guess |= any(asked.question_word(n) != wording.frame.question_word(places[n]) for n in words)
    is_guess |= any(
        _has_unsure_edges(values[n], parameters[hole], asked.neighbours(n)[0], wording, places[n])
        or (is_free_text(parameters[hole]) and asked.words[0].text == "the")  # a remark, and no order
        for n, hole in enumerate(holes)
        if isinstance(hole, str) and _is_loose_text(values[n], request)
    )
    return Binding(
        {name: bound[name] for name in parameters if name in bound},
        asked,
        is_clear=is_plain and (is_clear or in_either_order) and not is_guess and (partly or has_constants),
        clashes=any(_clash(a, b, wording.frame, asked) for a, b in units),
        implied=frozenset(unit.meaning for unit in left_out if unit),
        has_path=any(value.kind == "path" for value in values),
        has_loose_text=any(_is_loose_text(value, request) for value in values),
        units_kept=sum(a.meaning == b.meaning for a, b in units),
        familiar=sum(is_familiar(value, parameters[name]) for name, value in bound.items()),
        has_another_format=any(is_another_format(value, parameters[name]) for name, value in bound.items()),
    )


def _has_unsure_edges(
    phrase: Value, parameter: Parameter, lead: Word | None, wording: Wording, place: int
) -> bool:
    """Free text must be brought in as the wording's is, or it may be the rest of another task."""
    if not is_free_text(parameter):
        return parameter.type == "word" and " " not in parameter.example and not parameter.aliases
    known_lead, _ = wording.frame.neighbours(place)
    is_brought_in = lead is None or lead.role == "pause" or lead.text in _BRINGS_IN or lead == known_lead
    return is_unlike(parameter, phrase.text) or not is_brought_in


def _clash(unit: Word, given: Word, known: Frame, asked: Frame) -> bool:
    """Another measure, or two of the wording's words that changed places."""
    is_swapped = given.role == unit.role and given.meaning in known.content and unit.meaning in asked.content
    is_other = {unit.role, given.role} <= set(MEASURES)
    return unit.meaning != given.meaning and (is_other or (is_swapped and given.meaning == known.goal))


def _is_loose_text(value: Value, request: str) -> bool:
    is_marked = request[value.start : value.end] != value.text or value == find_free_text(request)
    is_long = " " in value.text or (is_chinese(value.text) and len(value.text) > _LONGEST_CHINESE_NAME)
    return value.kind in ("word", "text") and is_long and not (is_marked or value.text.istitle())


def _is_guess(value: Value, request: str, workspace: Path | None) -> bool:
    if request[value.start : value.end] != value.text:  # quoted
        return False
    if value.kind == "path":
        return is_chinese(value.text) and not is_file(workspace, value.text)
    return is_doubtful(value.kind, value.text)


def _place(
    values: Sequence[Value], asked: Frame, wording: Wording, parameters: Mapping[str, Parameter]
) -> tuple[list[int], bool]:
    """For each value its hole, strongest evidence first, and whether nothing had to go by order alone."""
    scores = {
        (n, place): _affinity(asked, n, wording.frame, place) + _fitness(value, hole, parameters)
        for (n, value), (place, hole) in product(enumerate(values), enumerate(wording.holes))
        if _may_fill(value, hole, parameters)
    }
    places, is_clear = {}, True
    while scores:
        n, place = best = min(scores, key=lambda pair: (-scores[pair], pair))  # ties keep their order
        rivals = {pair for pair in scores if pair[0] == n or pair[1] == place}
        is_clear &= scores[best] >= 0 and all(scores[pair] < scores[best] for pair in rivals - {best})
        places[n] = place
        scores = {pair: score for pair, score in scores.items() if pair not in rivals}
    return [places[n] for n in sorted(places)], is_clear


def _may_fill(value: Value, hole: str | Value, parameters: Mapping[str, Parameter]) -> bool:
    if isinstance(hole, Value):
        are_numbers = value.kind == hole.kind == "number" and "\n" not in value.text
        return same_number(value.text, hole.text) if are_numbers else value.text == hole.text
    parameter = parameters[hole]
    if not {value.kind, parameter.type} <= {"word", "text"}:
        return value.kind == parameter.type
    is_code = bool(find_codes(parameter.example, parameter.example))
    return not is_code or any(map(str.isdigit, value.text))


def _fitness(value: Value, hole: str | Value, parameters: Mapping[str, Parameter]) -> int:
    """A constant takes its own value first, and a name would rather be a name than free text."""
    if isinstance(hole, Value):
        return 8
    parameter = parameters[hole]
    if find_known(value.text, parameter.aliases) or find_codes(value.text, parameter.example):
        return 6
    if parameter.type == "number":
        return 3 * all(_YEAR.fullmatch(each) for each in (value.text, parameter.example))
    if parameter.type not in ("word", "text") or is_free_text(parameter):
        return 0
    sort = sort_of(value.text)
    if parameter.example and (sort == "day") != (sort_of(parameter.example) == "day"):
        return -8
    return 3 * (value.kind == "word" and sort == "name") + 5 * (sort == sort_of(parameter.example))


def _affinity(asked: Frame, n: int, known: Frame, place: int) -> int:
    """How alike the neighbours of a value and of a hole are."""
    unit, known_unit = (word.meaning if word else None for word in (asked.unit(n), known.unit(place)))
    direction, known_direction = asked.direction(n), known.direction(place)
    score = 4 * (unit is not None and unit == known_unit) + 2 * len(asked.labels(n) & known.labels(place))
    score += 3 * (asked.classifier(n) is not None and asked.classifier(n) == known.classifier(place))
    score += 2 * any(asked.is_preceded_by(n, mark) for mark in known.marks(place))
    score += asked.lead(n) not in (None, "and") and asked.lead(n) == known.lead(place)
    if direction == "target" == known_direction:
        return score + 4
    return (
        score
        + (direction == "source" == known_direction and asked.lead(n) != known.lead(place))
        - 4 * ({direction, known_direction} == {"source", "target"})
    )
