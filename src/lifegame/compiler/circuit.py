"""Boolean circuits over bit planes. They know nothing of memory layout or of any machine.

A circuit has two stages. *Features* are computed from one row of cells, as the sum of three
adjacent cells is. The *outputs* are computed from the features of the rows above, here and below.
A target can therefore compute each row's features once and use them for three rows.

A circuit sees one row above a cell and one below it, and up to `MAX_SIDEWAYS` cells to each side.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self, TypeVar

MAX_SIDEWAYS = 2


class Logic(Protocol):
    """Anything on which a circuit can be evaluated: integers, arrays, LLVM values, signals."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...
    def __invert__(self) -> Self: ...


L = TypeVar("L", bound=Logic)


@dataclass(frozen=True, eq=False, repr=False)
class Signal:
    """One bit for every cell."""

    def __and__(self, other: "Signal") -> "Signal":
        return Gate("and", (self, other))

    def __or__(self, other: "Signal") -> "Signal":
        return Gate("or", (self, other))

    def __xor__(self, other: "Signal") -> "Signal":
        return Gate("xor", (self, other))

    def __invert__(self) -> "Signal":
        if isinstance(self, Gate) and self.operation == "not":
            return self.inputs[0]
        return Gate("not", (self,))

    def in_row(self, dy: int) -> "Signal":
        """This feature, taken from the row dy below."""
        return InRow(self, dy)


@dataclass(frozen=True, eq=False, repr=False)
class Gate(Signal):
    """The "and", "or", "xor", "not" or "choose" of other signals."""

    operation: str
    inputs: tuple[Signal, ...]


@dataclass(frozen=True, eq=False)
class Cell(Signal):
    """An input of the features: one plane of the cell dx to the right."""

    plane: int
    dx: int


@dataclass(frozen=True, eq=False)
class InRow(Signal):
    """An input of the outputs: a feature of the row dy below."""

    feature: Signal
    dy: int


@dataclass(frozen=True, eq=False)
class Parity(Signal):
    """An input: whether the cell's x is odd, on axis 0, or its y, on axis 1.

    Only the outputs can use y, since a feature serves three rows.
    """

    axis: int


@dataclass(frozen=True, eq=False)
class Parameter(Signal):
    """An input of the outputs that is the same for every cell of a board: a bit of its rule."""

    index: int


ODD_COLUMN, ODD_ROW = Parity(0), Parity(1)


def choose(condition: Signal, if_set: Signal, if_clear: Signal) -> Signal:
    """A multiplexer, which is one instruction on NEON, AVX-512 and GPUs."""
    return Gate("choose", (condition, if_set, if_clear))


@dataclass(frozen=True)
class Circuit:
    """One output for each bit plane of the next state."""

    outputs: tuple[Signal, ...]
    shortcut: "Shortcut | None" = None

    def __getstate__(self) -> dict[str, Any]:
        """Equal circuits pickle alike. Inputs come first, so that pickle need not recurse."""
        return {
            "_signals": _in_order(self.outputs),
            "outputs": self.outputs,
            "shortcut": self.shortcut,
        }

    @property
    def planes(self) -> int:
        return len(self.outputs)

    @cached_property
    def features(self) -> tuple[Signal, ...]:
        return _features_of(self.outputs)

    @property
    def gates(self) -> float:
        return cost([*self.features, *self.outputs])

    @cached_property
    def has_parity(self) -> bool:
        """Whether it asks if a cell's column or row is odd."""
        return any(isinstance(each, Parity) for each in self._all_signals)

    @property
    def parameters(self) -> int:
        """How many it takes."""
        return sum(isinstance(each, Parameter) for each in self._all_signals)

    @cached_property
    def sideways(self) -> int:
        """How many cells to the left or the right it sees, and at least 1."""
        return max([1, *(abs(each.dx) for each in self._all_signals if isinstance(each, Cell))])

    @property
    def reads_one_row(self) -> bool:
        return not any(each.dy for each in self.row_inputs)

    @property
    def row_inputs(self) -> list[InRow]:
        """The inputs of its outputs, apart from parity."""
        return [each for each in _in_order(self.outputs) if isinstance(each, InRow)]

    def row(self, read: Callable[[int, int], L], parity: Sequence[L] = ()) -> list[L]:
        """The features of a row, whose cells are given by `read(plane, dx)`."""

        def read_input(signal: Cell | Parity) -> L:
            if isinstance(signal, Parity):
                return parity[signal.axis]
            return read(signal.plane, signal.dx)

        return evaluate(self.features, read_input)

    def combine(
        self, read: Callable[[int, int], L], parity: Sequence[L] = (), parameters: Sequence[L] = ()
    ) -> list[L]:
        """The next state's planes, given the value of each feature by `read(index, dy)`."""
        index = {feature: i for i, feature in enumerate(self.features)}

        def read_input(signal: InRow | Parity | Parameter) -> L:
            if isinstance(signal, Parameter):
                return parameters[signal.index]
            if isinstance(signal, Parity):
                return parity[signal.axis]
            return read(index[signal.feature], signal.dy)

        return evaluate(self.outputs, read_input)

    @property
    def _all_signals(self) -> list[Signal]:
        return _in_order([*self.features, *self.outputs])


class Shortcut(NamedTuple):
    """A much smaller circuit that a target may use wherever no cell is in a rare state.

    It makes no rare state either. It has fewer planes, and the others stay blank.
    """

    is_rare: Signal
    """A feature of one cell."""
    circuit: Circuit

    def finds_rare(self, planes: Sequence[L]) -> L:
        """Which of the cells with these planes are in a rare state."""
        found: list[L] = evaluate([self.is_rare], lambda cell: planes[cell.plane])
        return found[0]


def evaluate(signals: Iterable[Signal], read_input: Callable[[Any], L]) -> list[L]:
    """The signals' values, with each shared gate evaluated once."""
    signals = list(signals)
    values: dict[Signal, L] = {}
    for signal in _in_order(signals):
        if isinstance(signal, Gate):
            values[signal] = _apply(signal.operation, [values[each] for each in signal.inputs])
        else:
            values[signal] = read_input(signal)
    return [values[signal] for signal in signals]


def cost(signals: Iterable[Signal]) -> float:
    """The gates that these signals need. An inversion often merges into its user."""
    gates = [signal for signal in _in_order(signals) if isinstance(signal, Gate)]
    return sum(0.25 if gate.operation == "not" else 1 for gate in gates)


def _apply(operation: str, inputs: list[L]) -> L:
    match operation, inputs:
        case "and", [a, b]:
            return a & b
        case "or", [a, b]:
            return a | b
        case "xor", [a, b]:
            return a ^ b
        case "choose", [condition, if_set, if_clear]:
            return condition & if_set | ~condition & if_clear
    return ~inputs[0]


def _features_of(outputs: Iterable[Signal]) -> tuple[Signal, ...]:
    rows = [signal for signal in _in_order(outputs) if isinstance(signal, InRow)]
    return tuple(dict.fromkeys(row.feature for row in rows))


def _in_order(signals: Iterable[Signal]) -> list[Signal]:
    """The signals and all that they need, each after its inputs."""
    order: dict[Signal, None] = {}

    def visit(signal: Signal) -> None:
        if signal not in order:
            for each in signal.inputs if isinstance(signal, Gate) else ():
                visit(each)
            order[signal] = None

    for signal in signals:
        visit(signal)
    return list(order)
