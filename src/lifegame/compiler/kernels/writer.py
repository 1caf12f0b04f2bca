"""A thin layer over llvmlite's builder, so that a kernel reads like the loops that it emits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from llvmlite import ir
from numpy.typing import NDArray

I8, I16, I32, I64 = map(ir.IntType, (8, 16, 32, 64))
POINTER = ir.PointerType()


def _binary(instruction: str) -> Callable[["Value", "Value | int"], "Value"]:
    def operator(self: "Value", other: "Value | int") -> "Value":
        return self._of(getattr(self.builder, instruction)(self.ir, self.like(other).ir))

    return operator


class Value:
    """An integer, a vector of integers or a pointer. Its operators emit instructions."""

    def __init__(self, builder: Any, instruction: Any) -> None:
        self.builder, self.ir = builder, instruction

    __and__ = _binary("and_")
    __or__ = _binary("or_")
    __xor__ = _binary("xor")
    __add__ = _binary("add")
    __sub__ = _binary("sub")
    __mul__ = _binary("mul")
    __lshift__ = _binary("shl")
    __rshift__ = _binary("lshr")

    def __invert__(self) -> "Value":
        return self ^ -1

    @property
    def lanes(self) -> int:
        return int(self.ir.type.count)

    def shuffle(self, other: "Value", lanes: Iterable[int]) -> "Value":
        """The vector of these lanes, counted through this vector and on through the other."""
        order = list(lanes)
        mask = ir.Constant(ir.VectorType(I32, len(order)), order)
        return self._of(self.builder.shuffle_vector(self.ir, other.ir, mask))

    def rolled(self, by: int) -> "Value":
        """The vector with each lane moved up by so many places."""
        return self.shuffle(self, [(lane - by) % self.lanes for lane in range(self.lanes)])

    def lane(self, index: int) -> "Value":
        return self._of(self.builder.extract_element(self.ir, I32(index)))

    def with_lane(self, index: int, value: "Value") -> "Value":
        return self._of(self.builder.insert_element(self.ir, value.ir, I32(index)))

    def repeated(self, lanes: int) -> "Value":
        """A vector with this number in every lane."""
        blank = self._of(ir.Constant(ir.VectorType(self.ir.type, lanes), 0))
        return blank.with_lane(0, self).shuffle(blank, [0] * lanes)

    def has_bits(self) -> "Value":
        """Whether any bit of this vector is set."""
        return self.bits_as(ir.IntType(self.lanes * self.ir.type.element.width)).compare("!=", 0)

    def bit_count(self) -> "Value":
        return self._of(self.builder.ctpop(self.ir))

    def lowest_bit(self) -> "Value":
        return self._of(self.builder.cttz(self.ir, ir.IntType(1)(1)))

    def widened(self, kind: Any) -> "Value":
        return self._of(self.builder.zext(self.ir, kind))

    def narrowed(self, kind: Any) -> "Value":
        return self._of(self.builder.trunc(self.ir, kind))

    def bits_as(self, kind: Any) -> "Value":
        return self._of(self.builder.bitcast(self.ir, kind))

    def like(self, other: "Value | int") -> "Value":
        """A constant as a value of this type."""
        return other if isinstance(other, Value) else self._of(ir.Constant(self.ir.type, other))

    def compare(self, operator: str, other: "Value | int", signed: bool = True) -> "Value":
        compare = self.builder.icmp_signed if signed else self.builder.icmp_unsigned
        return self._of(compare(operator, self.ir, self.like(other).ir))

    def select(self, if_true: "Value", if_false: "Value") -> "Value":
        return self._of(self.builder.select(self.ir, if_true.ir, if_false.ir))

    def minimum(self, other: "Value | int") -> "Value":
        return self.compare("<", other).select(self, self.like(other))

    def at(self, offset: "Value | int") -> "Value":
        """The address so many bytes further on."""
        distance = offset.ir if isinstance(offset, Value) else I64(offset)
        return self._of(self.builder.gep(self.ir, [distance], source_etype=I8))

    def load(self, kind: Any) -> "Value":
        return self._of(self.builder.load(self.ir, typ=kind, align=1))

    def entry(self, index: "Value", kind: Any = I8) -> "Value":
        """The number at this index of an array that starts here, zero-extended to 64 bits."""
        return self.at(index * (kind.width // 8)).load(kind).widened(I64)

    def store(self, value: "Value") -> None:
        self.builder.store(value.ir, self.ir, align=1)

    def call(self, arguments: Sequence["Value"]) -> None:
        """Call the kernel that has this number as its address."""
        signature = ir.FunctionType(I64, [each.ir.type for each in arguments])
        kernel = self.builder.inttoptr(self.ir, signature.as_pointer())
        self.builder.call(kernel, [each.ir for each in arguments])

    def _of(self, instruction: Any) -> "Value":
        return Value(self.builder, instruction)


class Loop:
    """Assign to `carried` to pass values to the next turn, or out of the loop."""

    def __init__(self, index: Value, carried: list[Value]) -> None:
        self.index, self.carried = index, carried


class Function:
    """The one function of a module, being written.

    After its own parameters it takes one more, the address of its `tables`. So the code holds no
    address, and is the same wherever it runs.
    """

    name = "kernel"

    def __init__(self, *parameters: Any) -> None:
        self.module = ir.Module()
        signature = ir.FunctionType(I64, [*parameters, POINTER])
        function = ir.Function(self.module, signature, self.name)
        function.attributes.add("nounwind")
        self._builder = ir.IRBuilder(function.append_basic_block())
        *self.arguments, self._tables = (Value(self._builder, each) for each in function.args)
        self.tables = bytearray()
        """All the constant data that the function reads."""
        self._table_offsets: dict[bytes, int] = {}

    def constant(self, value: Any, kind: Any = I64) -> Value:
        return Value(self._builder, ir.Constant(kind, value))

    def table(self, entries: NDArray[Any]) -> Value:
        """The address of a copy of this array among the function's tables."""
        content = entries.tobytes()
        if content not in self._table_offsets:
            self._table_offsets[content] = len(self.tables)
            self.tables += content + bytes(-len(content) % 8)
        return self._tables.at(self._table_offsets[content])

    def local(self, size: int) -> Value:
        """The address of so many bytes on the stack."""
        block = self._builder.block
        self._builder.position_at_start(self._builder.function.entry_basic_block)
        space = self._builder.alloca(I64, -(-size // 8))
        space.type = POINTER
        self._builder.position_at_end(block)
        return Value(self._builder, space)

    def when(self, condition: Value) -> AbstractContextManager[Any]:
        return self._builder.if_then(condition.ir)  # type: ignore[no-any-return]

    def either(
        self,
        condition: Value,
        if_true: Callable[[], list[Value]],
        if_false: Callable[[], list[Value]],
    ) -> list[Value]:
        """The values of one of two functions. Only the code that it emits is run."""
        builder, ends = self._builder, []
        with builder.if_else(condition.ir) as branches:
            for branch, write in zip(branches, (if_true, if_false), strict=True):
                with branch:
                    ends.append((write(), builder.block))
        phis = [builder.phi(value.ir.type) for value in ends[0][0]]
        for values, block in ends:
            for phi, value in zip(phis, values, strict=True):
                phi.add_incoming(value.ir, block)
        return [Value(builder, phi) for phi in phis]

    @contextmanager
    def loop(self, stop: Value, step: int = 1, carried: Sequence[Value] = ()) -> Iterator[Loop]:
        """`for index in range(0, stop, step)`, where `stop` must be above 0."""
        builder = self._builder
        entry, body = builder.block, builder.append_basic_block()
        builder.branch(body)
        builder.position_at_end(body)
        phis = []
        for initial in (self.constant(0), *carried):
            phis.append(Value(builder, builder.phi(initial.ir.type)))
            phis[-1].ir.add_incoming(initial.ir, entry)
        loop = Loop(phis[0], phis[1:])
        yield loop
        following = loop.index + step
        for phi, value in zip(phis, (following, *loop.carried), strict=True):
            phi.ir.add_incoming(value.ir, builder.block)
        done = builder.append_basic_block()
        builder.cbranch(following.compare("<", stop).ir, body, done)
        builder.position_at_end(done)

    def switch(self, selector: Value, cases: int) -> Iterator[int]:
        """Each number below `cases`; what is emitted for it runs when `selector` equals it."""
        if cases == 1:
            yield 0
            return
        for case in range(cases):
            with self.when(selector.compare("==", case)):
                yield case

    def finish(self, result: Value | None = None) -> None:
        self._builder.ret((result or self.constant(0)).ir)
