"""Set splitting to the AND of k units, with one slip in its forward map. Try: consist verify sign_slip.py:rule"""

from consist import Colouring, Net, Sample, Unit
from reductions import AND_NET, SPLITTING, Instance, Reduction


def instance(source: Instance) -> Instance:
    points, sets = source.data.points, list(source.data)
    rows = [[int(p in members) for p in points] for members in [[], *([p] for p in points), *sets]]
    labels = [True] + [False] * len(points) + [bool(members) for members in sets]
    return Instance(Sample(rows, labels), source.k)


def forward(source: Instance, colouring: Colouring) -> Net:
    n = len(colouring.points)
    weights = [[-1 if own == colour else n for own in colouring.colours] for colour in range(source.k)]
    units = [Unit(tuple(-2 * w for w in row), -1) for row in weights]  # accepts when w.x < 1/2
    return Net(tuple(f"x{i + 1}" for i in range(n)), tuple(units))


def backward(source: Instance, net: Net) -> Colouring:
    rejecting = [[unit.weights[i] <= unit.threshold for unit in net.units] for i in range(len(net.features))]
    return Colouring(source.data.points, [units.index(True) for units in rejecting])


rule = Reduction("sign-slip", SPLITTING, AND_NET, instance, forward, backward)
