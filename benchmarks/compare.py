"""consist against the best general solver on each instance, one core each."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from queue import Queue
from statistics import geometric_mean

from benchmarks import peers
from benchmarks.instances import DATA, SUITES
from benchmarks.race import OURS
from consist.cli.terminal import note, say, table
from consist.drawing.canvas import canvas, save
from consist.runs.charts import cactus
from consist.runs.pool import Task, Worker, check_setup


@dataclass(frozen=True)
class Heat:
    """Times are infinite where there was no answer within the limit."""

    suite: str
    group: str
    instance: str
    seed: int
    limit: float
    answer: str
    ours: float
    check: float
    best_peer: str
    theirs: float
    wrong_peers: list[str]

    @property
    def ratio(self) -> float:
        return min(self.theirs, self.limit) / min(self.ours, self.limit)


class _Lane:
    """A worker, replaced whenever a time limit kills it."""

    def __init__(self) -> None:
        self.worker: Worker | None = None

    def run(self, payload: tuple, limit: float) -> dict:
        if self.worker is None or not self.worker.alive:
            self.worker = Worker(Task("benchmarks.race:warm_up", None))
            check_setup(self.worker.result())
        self.worker.begin(
            Task("benchmarks.race:run", (*payload, limit), limit * (4 if payload[-1] == OURS else 1) + 0.3)
        )
        ended = self.worker.result()
        if ended.stop == "crash" and payload[-1] == OURS:
            raise RuntimeError(f"consist failed on {payload}: {ended.value}")
        solved = ended.stop == "finished" and ended.value["answer"] != "unknown" and ended.value["seconds"] <= limit
        return ended.value if solved else {"answer": "unknown", "seconds": math.inf}


def _heat(lane: _Lane, suite: str, number: int, seed: int, data: Path, limit: float, order: list[str]) -> Heat:
    """Only the best peer matters, so each is stopped once it is slower than the best so far."""
    case, ours = SUITES[suite][number], lane.run((suite, number, seed, data, OURS), limit)
    answer, best, theirs, wrong = ours["answer"], "none", math.inf, []
    for name in list(order):
        found = lane.run((suite, number, seed, data, name), min(limit, theirs))
        if found["answer"] != "unknown" and ours["answer"] not in ("unknown", found["answer"]):
            wrong.append(name)  # ours has a checked certificate
        elif found["seconds"] < theirs:
            answer, best, theirs = found["answer"], name, found["seconds"]
    order[:] = sorted(order, key=lambda name: name != best)
    heat = Heat(
        suite, case.group, str(case), seed, limit, answer, ours["seconds"], ours.get("check", 0), best, theirs, wrong
    )
    note(
        f"{heat.instance}: {answer}, {heat.ours:.3f} s (check {heat.check:.3f}) "
        f"against {theirs:.2f} s ({best}) {' '.join(wrong)}"
    )
    return heat


def _line(name: str, heats: list[Heat]) -> list[object]:
    """Ratios are over the instances on which the best peer needs a second."""
    hard = [heat for heat in heats if heat.theirs >= 1]
    ratios = [f"{function([heat.ratio for heat in hard]):.1f}" if hard else "-" for function in (geometric_mean, min)]
    solved = (sum(getattr(heat, who) < math.inf for heat in heats) for who in ("ours", "theirs"))
    return [name, len(heats), len(hard), *solved, *ratios]


def summarise(heats: list[Heat]) -> None:
    parts = {"nets": [heat for heat in heats if heat.suite == "nets"]}
    for answer in ("yes", "no", "unknown"):
        parts[f"colouring, {answer}"] = [h for h in heats if h.suite == "colouring" and h.answer == answer]
    for title, own in parts.items():
        groups = [_line(group, [h for h in own if h.group == group]) for group in dict.fromkeys(h.group for h in own)]
        if own:
            table(
                [title, "instances", "peer >= 1 s", "we solve", "peers solve", "mean ratio", "least"],
                [*groups, _line("all", own)],
            )
            say()
    lags = [heat.ours - heat.theirs for heat in heats if heat.theirs < 1]
    checks = [heat.check / heat.ours for heat in heats if heat.answer == "no" and 0.1 < heat.ours < math.inf]
    say(f"Where a peer needs under a second, we are at most {1000 * max([0, *lags]):.0f} ms behind.")
    say(f"Checking a no takes at most {max(checks, default=0):.2f} times a solve of over 0.1 s.")
    say(f"Wrong answers from peers, counted as timeouts: {sum(len(heat.wrong_peers) for heat in heats)}.")


def compare(
    *,
    suite: str = "nets,colouring",
    quick: bool = False,
    limit: float = 30,
    seed: int = 100,
    seeds: int = 1,
    jobs: int = 1,
    data: Path = DATA,
    output: Path | None = None,
) -> None:
    """Compare with the peers.

    Parameters
    ----------
    quick
        The first instance of each family, with a limit of 3 s.
    jobs
        Instances at a time. Each has one core.
    data
        The folder of public files. Instances that need it are left out if it is missing.
    output
        A folder for comparison.jsonl and cactus.png.
    """
    lanes: Queue[_Lane] = Queue()
    for _ in range(jobs):
        lanes.put(_Lane())
    entries = [
        (name, number, own)
        for name in suite.split(",")
        for number, case in enumerate(SUITES[name])
        if (data.is_dir() or not case.is_file)
        and not (quick and number and SUITES[name][number - 1].group == case.group)
        for own in range(seed, seed + (1 if quick else seeds))
    ]
    orders = {"nets": list(peers.NETS), "colouring": list(peers.COLOURING)}

    def heat(entry: tuple[str, int, int]) -> Heat:
        lane = lanes.get()
        try:
            return _heat(lane, *entry, data.resolve(), 3 if quick else limit, orders[entry[0]])
        finally:
            lanes.put(lane)

    with ThreadPoolExecutor(jobs) as pool:
        heats = list(pool.map(heat, entries))
    summarise(heats)
    if output:
        output.mkdir(parents=True, exist_ok=True)
        rows = (
            {n: None if v == math.inf else round(v, 4) if isinstance(v, float) else v for n, v in asdict(h).items()}
            for h in heats
        )
        (output / "comparison.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        with canvas() as axes:
            sides = (("ours", "consist"), ("theirs", "best peer"))
            cactus(
                axes,
                {
                    f"{name}: {label}": [getattr(h, who) for h in heats if h.suite == name]
                    for name in suite.split(",")
                    for who, label in sides
                },
            )
            save(axes, output / "cactus.png")
