"""Patterns, strategies and naive oracles that many tests share."""

import base64
import random
import subprocess
from contextlib import suppress
from itertools import count

import numpy as np
from hypothesis import strategies as st

import lifegame as lg
from lifegame.cells import convert
from lifegame.engines.registry import ENGINE_NAMES

CPU_ENGINES = [name for name in ENGINE_NAMES if name != "gpu"]
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
GLIDER = lg.parse(".O.\n..O\nOOO")
R_PENTOMINO = lg.parse(".OO\nOO.\n.O.")
GUN = lg.pattern("Gosper glider gun")
# A table with so many states that it has no circuit, and so is looked up.
WIDE_TABLE = """o!
@RULE Wide
@TABLE
n_states:17
neighborhood:vonNeumann
symmetries:rotate4
0,1,0,0,0,1
0,1,1,0,0,16
1,0,0,0,0,0
1,1,0,0,0,16
16,0,0,0,0,1
16,1,0,0,0,0
"""

seeds = st.integers(0, 2**32)
# Sizes round the widths of a byte, a leaf, a word and a vector.
sides = st.sampled_from([1, 2, 3, 7, 8, 9, 15, 17, 31, 32, 33, 63, 64, 65]) | st.integers(1, 70)
offsets = st.integers(-100, 100) | st.sampled_from([-(10**30), 2**63, 10**12 + 1])


def _digits(smallest):
    return st.sets(st.integers(smallest, 8)).map(lambda counts: "".join(map(str, counts)))


lifelike_rules = st.builds("B{}/S{}".format, _digits(0), _digits(0)) | st.just("B3/S23")


TRIANGULAR_NEIGHBOURS = {"L": 12, "LE": 3, "LV": 9, "LI": 6, "LO": 6, "LB": 9, "LR": 3}


def random_rule(family, seed, fills_space=False):
    """The spelling of a rule of one of `FAMILIES`."""
    rng = random.Random(seed)

    def counts(first, last):
        return [count for count in range(first, last + 1) if rng.random() < 0.4]

    def digits(first, last=8):
        return "".join(map(str, counts(first, last)))

    def shapes(first):
        letters = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]
        letters += letters[3::-1]
        chosen = [
            (n, "".join(c for c in letters[n] if rng.random() < 0.5)) for n in counts(first, 8)
        ]
        return "".join(f"{n}{rng.choice(['', '-']) if some else ''}{some}" for n, some in chosen)

    def arrangements(first):
        return "".join(
            str(n) + (rng.choice(["", "o", "-m", "op", "m"]) if n in (2, 3, 4) else "")
            for n in counts(first, 6)
        )

    def totals(top):
        survival, birth = (",".join(map(str, counts(n, top))) for n in (0, first))
        return f"S{survival},B{birth}"

    def generations():
        return "" if fills_space else rng.choice(["", "", "/3", "/6"])

    first, states = int(not fills_space), rng.choice([3, 4, 5, 9, 21, 256])
    radius, shape = rng.randint(2, 4), rng.choice("MNC")
    low, width = rng.randint(1, radius * radius), rng.randint(0, radius * radius)
    match family:
        case "life-like":
            return f"B{digits(first)}/S{digits(0)}"
        case "hexagonal" | "von-neumann":
            top = 6 if family == "hexagonal" else 4
            return f"B{digits(first, top)}/S{digits(0, top)}{family[0].upper()}"
        case "hensel":
            return f"B{shapes(first)}/S{shapes(0)}"
        case "map":
            table = bytearray(rng.randbytes(rng.choice([64, 16, 4])))
            table[0] &= 0x7F if first or seed % 2 else 0xFF
            return "MAP" + base64.b64encode(table).decode() + "/3" * (seed % 2)
        case "wolfram":
            return f"W{2 * rng.randrange(128)}"
        case "generations":
            return f"{digits(0)}/{digits(1)}/{states}"
        case "hensel-generations":
            return f"{shapes(0)}/{shapes(1)}/{states}"
        case "larger":
            limits = f"S{low}..{low + width},B{low}..{low + width // 2}"
            return f"R{radius},C{rng.choice([0, states])},M{rng.randint(0, 1)},{limits},N{shape}"
        case "hrot":
            survival, birth = (",".join(map(str, counts(n, 4 * radius))) for n in (0, first))
            return f"R{radius},C2,S{survival},B{birth},N{rng.choice('MNCH+X*')}"
        case "species":
            top = rng.randint(2, 5)
            table = [
                [rng.choice([0, rng.randint(0, top)]) for _ in range(8 * top + 1)]
                for _ in range(top + 1)
            ]
            table[0][0] = 0
            neighbourhood = rng.choice([4, 6, 8, "knight"])
            return str(
                lg.Rule.from_function(
                    lambda state, total: table[state][total], top + 1, neighbourhood
                )
            )
        case "wide-shape":
            states, shape = 2 if fills_space else states, rng.choice("2BD#A3")
            return f"R{radius},C{states},{totals(2 * radius)},N{shape}"
        case "weighted" | "weighted-triangular":
            radius, states = rng.randint(1, 2), 2 if fills_space else rng.choice([2, 3])
            cells = (2 * radius + 1) ** 2
            weights = "".join(rng.choices("0112239A", k=cells - 1)) + "7"
            by_state = "," + "".join(
                rng.choices("01" if fills_space else "0") + rng.choices("123", k=states - 1)
            )
            custom = "".join(rng.choices("0123456789ABCDEF", k=cells // 4 - 2)) + "FF"
            shape = rng.choice([f"@{custom}", f"W{weights}", f"W{weights}{by_state}", ""])
            shape += "L" if family != "weighted" else rng.choice(["", "H"]) if shape else "G"
            return f"R{radius},C{states},{totals(7)},N{shape}"
        case "isotropic-hexagonal":
            return f"B{arrangements(first)}/S{arrangements(0)}{generations()}H"
        case "tripod":
            return f"B{digits(first, 3)}/S{digits(0, 3)}{generations()}HT"
        case "triangular":
            suffix, top = rng.choice(list(TRIANGULAR_NEIGHBOURS.items()))
            birth, survival = (
                "".join("0123456789XYZ"[n] for n in counts(n, top)) for n in (first, 0)
            )
            return f"B{birth}/S{survival}{generations()}{suffix}"
        case "margolus":
            table = rng.sample(range(1, 15), 14) if seed % 2 else rng.choices(range(16), k=14)
            return "M" + ",".join(map(str, [15, *table, 0] if fills_space else [0, *table, 15]))
        case "alternating":
            kind = rng.choice(
                ["life-like", "hensel", "isotropic-hexagonal", "triangular", "margolus", "larger"]
            )
            return _alternating(kind, seed)
        case "history" | "super" | "investigator":
            bases = ["life-like", "hensel", "hexagonal", "von-neumann", "map"]
            bases += ["isotropic-hexagonal", "triangular", "margolus", "weighted"]
            kind = rng.choice(bases)
            base = next(
                text
                for text in (random_rule(kind, seed + n) for n in count())
                if lg.Rule(text).states == 2
            )
            return base + family.capitalize()
        case "code":
            states, radius = 2 if fills_space else rng.randint(2, 4), rng.randint(1, 3)
            code = rng.randrange(states ** ((states - 1) * (2 * radius + 1) + 1))
            return f"code {code - code % states * first} k{states} r{radius}"
        case "wide-line":
            radius = rng.randint(2, 3)
            return f"rule {rng.getrandbits(2 ** (2 * radius + 1)) & ~first} r{radius}"
        case "line":
            return f"rule {rng.randrange(256)}"
    return rng.choice(["WireWorld", "LifeHistory", "two-species", "Immigration", "QuadLife"])


def _alternating(family, seed):
    """The first of a family's rules that can take turns with the one of this seed."""
    for other in count(seed + 1):
        with suppress(lg.RuleError):
            return str(lg.Rule(f"{random_rule(family, seed)}|{random_rule(family, other)}"))
    return None


GOLLYS_FAMILIES = [
    "life-like",
    "hexagonal",
    "von-neumann",
    "hensel",
    "map",
    "wolfram",
    "generations",
    "hensel-generations",
    "larger",
]
FAMILIES = [
    *GOLLYS_FAMILIES,
    *["hrot", "wide-shape", "weighted", "isotropic-hexagonal", "tripod", "species", "named"],
    *["triangular", "weighted-triangular", "margolus", "alternating"],
    *["history", "super", "investigator", "line", "wide-line", "code"],
]


def soup_for(rule, width, height, seed):
    """Mostly states 0 and 1, with some of every other."""
    rng = np.random.default_rng(seed)
    others = rng.integers(
        0, lg.Rule(rule).states if isinstance(rule, str) else rule.states, (height, width)
    )
    return np.where(rng.random(others.shape) < 0.4, others, rng.random(others.shape) < 0.4).astype(
        np.uint8
    )


@st.composite
def arrays(draw, sides=sides, states=2):
    rng = np.random.default_rng(draw(seeds))
    shape = draw(sides), draw(sides)
    alive = rng.random(shape) < draw(st.sampled_from([0.5, 0.3, 0.03, 0.9]))
    return (alive * rng.integers(1, states, shape)).astype(np.uint8)


def patterns(sides=sides, states=2, offsets=offsets):
    return st.builds(lg.Pattern.from_numpy, arrays(sides, states), offsets, offsets)


def states_of(pattern):
    return dict(convert.to_points(pattern.cells))


def cells_of(pattern):
    return pattern.to_numpy(pattern.frame).tolist()


def at_origin(pattern):
    return pattern.shift(-pattern.bounds.x, -pattern.bounds.y)


def reference(pattern, generations, **settings):
    return lg.World(pattern, engine="reference", **settings).advance(generations).snapshot()


def numpy_life(array, generations, wrap=True):
    """B3/S23 on the last two axes, for boards too large for the reference engine."""
    height, width = array.shape[-2:]
    for _ in range(generations):
        padding = [(0, 0)] * (array.ndim - 2) + [(1, 1)] * 2
        padded = np.pad(array, padding, "wrap" if wrap else "constant")
        total = sum(padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3))
        array = ((total == 3) | (total == 4) & (array == 1)).astype(np.uint8)
    return array


def bgolly(source, generations, target, algorithm="QuickLife", rules_dir=None):
    """What Golly makes of a file, read from the file that it writes."""
    steps = ["-m", str(generations), "-i", str(generations & -generations or 1)]
    options = ["-s", f"{rules_dir}/"] if rules_dir else []
    command = ["bgolly", "-q", "-q", "-a", algorithm, *options, *steps, "-o", target, source]
    subprocess.run(command, check=True, capture_output=True)
    return lg.load(target, rules_dir=rules_dir)
