"""Two `wengu worker` processes, killed at random, must fire each occurrence once.

    python -m benchmarks.worker_kills [OCCURRENCES]

Most jobs are reminders delivered to a file. Every tenth is a recipe that appends to a file, which a kill
can cut off inside its tool.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from wengu.core import clock
from wengu.home.folder import Home
from wengu.schedules.heartbeat import live_workers
from wengu.schedules.job import Delivery, Job
from wengu.schedules.runs import Runs
from wengu.schedules.schedule import Once
from wengu.schedules.store import ScheduleStore

PER_SECOND = 15
MOST_WAITING = 100

_SKILL = "---\nname: tally\ndescription: Note a mark.\n---\nSee the recipe.\n"
_RECIPE = """\
wordings: ["Tally {{mark}}"]
parameters: {mark: {type: word}}
steps:
  - {id: saved, tool: write_file, arguments: {path: "{{mark}}.txt", content: "{{mark}}\\n", append: true}}
"""


def start_worker(home: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "wengu", "worker", "--home", str(home)]
    with (home.parent / "workers.log").open("ab") as log:
        return subprocess.Popen(command, stderr=log)


def job_number(number: int, workspace: Path) -> Job:
    mark = f"mark{number}"
    when = Once(clock.now() + timedelta(seconds=2), ZoneInfo("UTC"))
    if number % 10 == 0:
        return Job(
            name=mark, kind="skill", skill="tally", values={"mark": mark}, schedule=when, workspace=workspace
        )
    delivery = Delivery("file", str(workspace / "reminders.txt"))
    return Job(name=mark, kind="reminder", text=mark, delivery=delivery, schedule=when, workspace=workspace)


def run_under_fire(home: Home, workspace: Path, count: int) -> tuple[list[Job], int]:
    store, runs, chance = ScheduleStore(home.database), Runs(home.database), random.Random(0)
    workers = [start_worker(home.root), start_worker(home.root)]
    jobs: list[Job] = []
    seen: set[str] = set()
    kills = 0
    try:
        while (
            len(jobs) < count or clock.now() <= jobs[-1].next_run or store.due(clock.now()) or runs.waiting()
        ):
            if len(jobs) < count and len(store.due(clock.now()) + runs.waiting()) < MOST_WAITING:
                numbers = range(len(jobs), min(count, len(jobs) + PER_SECOND))
                jobs += [store.add(job_number(number, workspace)) for number in numbers]
            time.sleep(chance.uniform(0.5, 1.5))
            is_replaced = bool(live_workers(home.database) - seen)  # a kill during start-up tests nothing
            if is_replaced and len(jobs) < count:
                victim = workers.pop(chance.randrange(2))
                victim.kill()
                victim.wait()
                workers.append(start_worker(home.root))
                kills, seen = kills + 1, live_workers(home.database) | seen
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
    return jobs, kills


def measure(folder: Path, count: int) -> dict[str, object]:
    workspace, skill = folder / "workspace", folder / "home/skills/tally"
    for each in (workspace, skill):
        each.mkdir(parents=True)
    (skill / "SKILL.md").write_text(_SKILL)
    (skill / "recipe.yaml").write_text(_RECIPE)
    (folder / "home/config.toml").write_text('embedder = "off"\n')
    began = time.monotonic()
    with closing(Home.open(folder / "home")) as home:
        jobs, kills = run_under_fire(home, workspace, count)
        runs_of = {job.name: Runs(home.database).of(job.id) for job in jobs}
    runs = [run for each in runs_of.values() for run in each]
    interrupted = {name for name, each in runs_of.items() if any(run.status == "interrupted" for run in each)}
    marks = Counter(
        mark for file in workspace.glob("*.txt") for mark in re.findall(r"mark\d+", file.read_text())
    )
    return {
        "occurrences": count,
        "kills": kills,
        "times fired": Counter(marks[job.name] for job in jobs),
        "missing with no word of it": sum(not marks[name] for name in runs_of.keys() - interrupted),
        "records": Counter(run.status for run in runs),
        "started again before any tool ran": sum(run.starts > 1 for run in runs),
        "seconds": round(time.monotonic() - began),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1000), indent=2))
