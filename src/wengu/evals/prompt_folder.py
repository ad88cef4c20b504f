"""A folder of prompts to try in place of Wengu's own."""

from pathlib import Path
from string import Template

from wengu.core.errors import UsageError
from wengu.home.textfiles import read_text
from wengu.memory.entry_text import as_seen
from wengu.prompts import Prompt, load_prompt, parse_prompt, prompt_names

MAX_PROMPT_BYTES = 200_000


def read_prompts(folder: Path) -> dict[str, Prompt]:
    files = sorted(folder.glob("*.[mM][dD]"))
    if not files:
        raise UsageError(f"{folder} holds no prompts, such as system.md.")
    return {file.stem.lower(): _read(file, file.stem.lower()) for file in files}


def _read(file: Path, name: str) -> Prompt:
    if name not in prompt_names():
        raise UsageError(f"{file} replaces no prompt. The prompts are {', '.join(prompt_names())}.")
    source = "\n".join(line.rstrip() for line in as_seen(read_text(file, MAX_PROMPT_BYTES).text).split("\n"))
    if not source.strip():
        raise UsageError(f"{file} is empty. Write the prompt in it, or remove it.")
    prompt = parse_prompt(source) or Prompt(0, source.strip())
    known, template = Template(load_prompt(name).text).get_identifiers(), Template(prompt.text)
    if known and not (template.is_valid() and set(template.get_identifiers()) <= set(known)):
        raise UsageError(f"{file} may use only ${', $'.join(known)}. Write $$ for a dollar sign.")
    if name == "context" and _kinds(prompt) != _kinds(load_prompt(name)):
        raise UsageError(f"{file} must keep one line, `kind: text`, for each kind of note in Wengu's own.")
    return prompt


def _kinds(notes: Prompt) -> set[tuple[str, ...]]:
    return {line.partition(": ")[:2] for line in notes.text.splitlines()}
