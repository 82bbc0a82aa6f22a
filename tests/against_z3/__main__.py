"""Compare consist with z3 on a range of instances. To repeat instance n alone, give --start n --count 1."""

import argparse
import sys

from tests.against_z3.compare import Tally, compare
from tests.against_z3.instances import instance

PROGRESS_EVERY = 1000


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.against_z3", description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first instance's number")
    parser.add_argument("--count", type=int, default=2000, help="how many instances")
    options = parser.parse_args()
    tally = Tally()
    for done, number in enumerate(range(options.start, options.start + options.count), 1):
        verdict = compare(instance(number))
        tally.add(verdict)
        if verdict.status != "agree":
            print(verdict, file=sys.stderr)
        if done % PROGRESS_EVERY == 0:
            print(f"{done:,} of {options.count:,} done", file=sys.stderr)
    print(tally)
    return 0 if tally.passed else 1


if __name__ == "__main__":
    sys.exit(main())
