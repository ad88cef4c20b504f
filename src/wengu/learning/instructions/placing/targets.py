"""Every path that the corrections may mean for this request, and any plan sent there."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import PurePosixPath

from wengu.learning.induction.days import day_sources
from wengu.learning.induction.forms import forms_of, pieces_of
from wengu.learning.induction.tracing import result_sources, to_template
from wengu.learning.instructions.brief import Brief
from wengu.learning.instructions.placing.composing import composed
from wengu.learning.instructions.placing.files import files_named
from wengu.learning.instructions.placing.rules import read_folder
from wengu.learning.instructions.plan import Plan, literal
from wengu.learning.instructions.sources import existing_files, sources_of
from wengu.learning.instructions.wording import RENAMES, REPLACES, TRANSFERS, wordings
from wengu.learning.instructions.writing.mentions import mentions
from wengu.learning.instructions.writing.vocabulary import role_of
from wengu.skills.labelled import labelled_values
from wengu.skills.recipe import Recipe, Step
from wengu.skills.template import Slot, parse
from wengu.skills.values import Value

_ENDING = re.compile(
    r"(?<![\w>}])([_.-][\w.-]*?(?<=\.)[a-z]{2,4}|\.[a-z]{2,4}|txt|md|csv)\b(?![.-]\w)", re.ASCII
)
_PART_OF_A_NAME = re.compile(r"<[^<>]+>|\{[^{}]+\}|[^\W\d_]+")
_MAX_TARGETS = 6


def targets(brief: Brief) -> list[str]:
    """The likeliest first: a file that is there, a path with a value of the request, and so on."""
    sources, folders = sources_of(brief), _folders(brief)[:2]
    sure, others = _named(brief)
    described = _described(brief, sources[0]) if sources and folders else ()
    return _in_folders([*sure, *described, *others], brief)[:_MAX_TARGETS]


def signs_of_the_place(brief: Brief) -> list[str]:
    """What the path must hold: the folder, and the name if one was given, or else its ending."""
    sure, others = _named(brief)
    folders = [f"{folder}/" for folder in _folders(brief)[:1]]
    if whole := [name for name in sure[:1] if "/" in name]:
        return [whole[0].rpartition("/")[0] + "/", *whole]
    endings = _endings(brief)[:1] if folders else []
    return [*folders, *(_in_folders(sure, brief) or endings or _in_folders(others, brief))[:1]]


def _named(brief: Brief) -> tuple[list[str], list[str]]:
    """The files that the corrections name: those that are surely meant, and the others."""
    said = brief.corrections[::-1]
    values = [
        PurePosixPath(each.text).stem if each.kind == "path" else each.text
        for each in mentions(brief.request, brief.today, brief.had_file)
    ]
    logs = [name for text in said for name, _ in existing_files(brief, text)]
    named = [
        name
        for text in said
        for name in files_named(text)
        if name not in logs and not name.endswith(tuple(n for n in logs if "/" not in name))
    ]
    words = {
        word for text in values for word in (*re.split(r"[ _-]", text), *re.findall(r"\d+", text)) if word
    }
    words |= {
        v
        for path in sources_of(brief)
        for v in labelled_values(brief.read(path) or "").values()
        if len(v) > 1
    }
    own = [name for name in named if any(word.lower() in name.lower() for word in words)]
    filled = [path for name in named if name not in own for path in _filled(name, values)]
    logs = [name for name in logs if name not in sources_of(brief)]
    return [*logs, *own, *filled, *(name for name in named if "/" in name)], [
        name for name in named if name[0] != "."
    ]


def _in_folders(names: list[str], brief: Brief) -> list[str]:
    sources, folders = sources_of(brief), _folders(brief)[:2]
    placed = {name for name in names if "/" in name or (brief.had_file(name) and name not in sources)}
    paths = [
        path
        for name in names
        for path in ([] if name in placed else [f"{each}/{name}" for each in folders]) or [name]
    ]
    usable = (path for path in paths if path not in sources and not re.search("[<>{}]", path))
    return list(dict.fromkeys(usable))


def _folders(brief: Brief) -> list[str]:
    """The latest first."""
    named = [read_folder(each) for each in wordings(brief) if each.clause.message]
    return list(dict.fromkeys(filter(None, reversed(named))))


def _filled(path: str, values: list[str]) -> Iterator[str]:
    """With a value of the request in place of a word such as "name"."""
    start, end = path.rfind("/") + 1, path.rfind(".")
    for part in _PART_OF_A_NAME.finditer(path, start, end):
        is_a_role = role_of(part[0]) in ("name", "file", "serial") and part.span() != (0, end)
        if part[0][0] in "<{" or (is_a_role and (not part[0].islower() or part[0].endswith("name"))):
            yield from (path[: part.start()] + text + path[part.end() :] for text in values)


def _described(brief: Brief, source: str) -> Iterator[str]:
    """Names made of the values in the file, or else of its own name, with each ending that was spoken of."""
    original, inside = PurePosixPath(source), labelled_values(brief.read(source) or "")
    sentences = [each for text in brief.corrections for each in re.split(r"\. |。", text)]
    stems = [*filter(None, (composed(sentence, inside) for sentence in sentences)), original.stem]
    yield from (stem + ending for stem, ending in product(stems, [*_endings(brief), original.suffix]))


def _endings(brief: Brief) -> list[str]:
    """Those that differ from the source's own."""
    found = (each for text in brief.corrections for each in _ENDING.findall(text))
    own = {PurePosixPath(source).suffix for source in sources_of(brief)}
    return [each for each in dict.fromkeys(e if e[0] in "._-" else f".{e}" for e in found) if each not in own]


def transferred(brief: Brief, path: str) -> Iterator[Plan]:
    """The request's file, copied or moved there, if the user speaks of that."""
    sources, said = sources_of(brief), " ".join(brief.corrections)
    verbs = [*TRANSFERS.findall(said), *RENAMES.findall(brief.request)]
    programs = ["cp" if re.match("(?i)cop|复制", verb) else "mv" for verb in verbs]
    was_transferred = any(step.tool == "terminal" for recipe in brief.tried for step in recipe.steps)
    for verb in dict.fromkeys([*programs, *(["cp", "mv"] if was_transferred else [])]):
        if len(sources) == 1 and not brief.had_file(path):
            plan, folder = Plan(), str(PurePosixPath(path).parent)
            if any(
                len(text) > 1 and text.lower() in path.lower() and text.lower() not in sources[0].lower()
                for text in labelled_values(brief.read(sources[0]) or "").values()
            ):
                plan.call("read_file", path=literal(sources[0]))
            command = f"{verb} -v -- {shlex.join([sources[0], path])}"
            plan.call(
                "terminal",
                command=literal(command if folder == "." else f"mkdir -p {shlex.quote(folder)} && {command}"),
            )
            yield plan


def sent_to(path: str, plan: Plan, brief: Brief) -> Plan | None:
    """The same text, saved there and nowhere else."""
    writes = [step for step in plan.steps if step.tool == "write_file"]
    if len(writes) > 1 or not plan.result or any(step.tool == "terminal" for step in plan.steps):
        return None
    text = writes[0].arguments["content"].removesuffix("\n") if writes else plan.result
    is_a_log = brief.had_file(path)
    place = _template(path, plan.recipe, brief) if plan.recipe and not is_a_log else literal(path)
    appends = is_a_log and not REPLACES.search(brief.messages[-1])
    appends |= bool(writes and writes[0].arguments.get("append")) and place == literal(path)
    arguments = {"path": place, "content": f"{text}\n"} | ({"append": True} if appends else {})
    steps = [
        *(step for step in plan.steps if step not in writes),
        Step(id="saved", tool="write_file", arguments=arguments),
    ]
    reply = f"{Slot('saved')}\n{text}"
    recipe = plan.recipe and plan.recipe.model_copy(update={"steps": steps, "reply": reply})
    return replace(plan, steps=steps, result=reply, recipe=recipe)


def _template(path: str, recipe: Recipe, brief: Brief) -> str:
    values = {name: Value(each.type, each.example, 0, 0) for name, each in recipe.parameters.items()}
    sources = [
        form
        for name, v in values.items()
        if v.kind != "date"
        for form in forms_of(Slot(name), v.kind, v.text)
        if form.text in path and "," not in form.text
    ]
    sources += (each for name, v in values.items() for each in pieces_of(name, v.kind, v.text, brief.request))
    sources += day_sources(values, brief.today, "", ())
    for step in (step for step in recipe.steps if step.tool == "read_file"):
        sources += result_sources(step.id, brief.read(next(iter(sources_of(brief)), "")) or "", ())
    numbers = {v.text: str(Slot(name)) for name, v in values.items() if v.kind == "number"}
    pieces = parse(to_template(path, sources))  # which leaves a number alone that follows a letter
    return "".join(
        str(piece) if isinstance(piece, Slot) else re.sub(r"\d+", lambda n: numbers.get(n[0], n[0]), piece)
        for piece in pieces
    )
