"""Every command on a usual input and on ten times as much, to find what is slower than its job explains."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, command

# {n} is the size, and a name with a dot is a file in the scratch folder.
_STEPS = [
    "generate random --size {n} --density 1.7 -o g.hgr",
    "solve g.hgr --certificate g.json",
    "check g.hgr g.json",
    "export g.hgr -o g.cnf",
    "export g.hgr -o g.hif",
    "solve g.hif --json",
    "reduce splitting-to-nae-sat g.hgr -o n.cnf",
    "generate planted-net --size {n} --dimensions 10 -o t.csv",
    "solve t.csv --certificate t.json",
    "check t.csv t.json",
    "predict t.json t.csv",
    "export t.csv -o t.arff",
    "solve t.arff --class conjunction",
    "solve t.csv -k 1",
    "online t.csv --learner perceptron",
    "generate planted-rule --size {n} --dimensions 20 -k 3 -o r.csv",
    "solve r.csv --class k-term-dnf -k min",
    "solve r.csv --class k-dnf -k 3",
    "solve r.csv --class decision-list -k 3",
    "online r.csv --learner k-dnf -k 3",
    "online r.csv --learner winnow",
    "generate planted-rule --size {n} --dimensions 20 -k 1 -o c.csv",
    "version-space c.csv --suggest",
]


def width(folder: Path, data: Path) -> Iterator[Figure]:
    for step in _STEPS:
        times = []
        for size in (20_000, 200_000):
            words = [
                folder / f"{size}{word}" if word[1:2] == "." and word[0].isalpha() else word
                for word in step.format(n=size).split()
            ]
            times.append(command(*words, repeats=1))
        yield Figure(f"{step.replace('{n}', 'N')}: {times[0]:.2f} s at N = 20,000, and at 200,000", times[1])
