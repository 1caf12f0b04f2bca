"""Teaches Numba the records, arrays and operations that drivers use.

A record is only an address, and an array an address and a length. Numba's own arrays would count
their references, which costs more than most of what a driver does with them.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
    signature,
)
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)
from numba.np.numpy_support import as_dtype

from lifegame.engines.native import operations
from lifegame.engines.native.records import (
    ArrayOf,
    KernelAddresses,
    Layout,
    Number,
    RecordClass,
    Reference,
)

Code = Callable[[Any, Any, Any, Any], Any]
"""Emits a call, given Numba's context, a builder, the call's signature and its arguments."""

_I8, _I32, _I64 = map(ir.IntType, (8, 32, 64))
_ADDRESS = _I8.as_pointer()
_OPEN_END = (1 << 63) - 1  # The stop that Numba gives a slice such as [3:].
_KERNEL = types.UniTuple(types.int64, 2)


class RecordType(types.Type):  # type: ignore[misc]
    def __init__(self, record: RecordClass, checks_bounds: bool) -> None:
        self.record, self.checks_bounds = record, checks_bounds
        super().__init__(f"{record.__module__}.{record.__qualname__}({checks_bounds})")


class ArrayType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Number | RecordClass, checks_bounds: bool) -> None:
        self.element, self.checks_bounds = element, checks_bounds
        is_number = isinstance(element, Number)
        self.item = type_of(element if is_number else Reference(element), checks_bounds)  # type: ignore[arg-type]
        """What indexing it gives."""
        super().__init__(f"Array({element.dtype if is_number else self.item}, {checks_bounds})")


class RecordClassType(types.Dummy):  # type: ignore[misc]
    """The class of a record, named as an argument of `view`."""

    def __init__(self, record: RecordClass) -> None:
        self.record = record
        super().__init__(f"class {record.__module__}.{record.__qualname__}")


class _ArrayModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, array: ArrayType) -> None:
        super().__init__(manager, array, [("start", types.voidptr), ("length", types.int64)])


register_model(RecordType)(models.OpaqueModel)
register_model(RecordClassType)(models.OpaqueModel)
register_model(ArrayType)(_ArrayModel)
typeof_impl.register(RecordClass)(lambda record, _: RecordClassType(record))


def type_of(layout: Layout, checks_bounds: bool) -> Any:
    """Numba's type for a value that is read from a field, or passed as a parameter."""
    if isinstance(layout, Number):
        # Always signed, because Numba makes a float of a value that may be signed or unsigned.
        return types.float64 if layout.dtype.kind == "f" else types.int64
    if isinstance(layout, ArrayOf):
        return ArrayType(layout.element, checks_bounds)
    if isinstance(layout, KernelAddresses):
        return _KERNEL
    return RecordType(layout.target, checks_bounds)


# Memory


def _offset(builder: Any, address: Any, distance: Any) -> Any:
    return builder.gep(address, [distance], inbounds=True)


def _load(builder: Any, address: Any, kind: Any, is_constant: bool) -> Any:
    value = builder.load(builder.bitcast(address, kind.as_pointer()))
    if is_constant:  # Then LLVM need not read it again after each store.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _load_number(context: Any, builder: Any, address: Any, number: Number) -> Any:
    stored = from_dtype(number.dtype)
    value = _load(builder, address, context.get_value_type(stored), number.is_constant)
    return context.cast(builder, value, stored, type_of(number, False))


def _store_number(
    context: Any, builder: Any, address: Any, number: Number, value: Any, kind: Any
) -> None:
    value = context.cast(builder, value, kind, from_dtype(number.dtype))
    builder.store(value, builder.bitcast(address, value.type.as_pointer()))


def _array(builder: Any, start: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, length])


def _parts(builder: Any, pair: Any) -> Any:
    return cgutils.unpack_tuple(builder, pair, 2)


def _element_at(builder: Any, kind: ArrayType, array: Any, index: Any) -> Any:
    distance = builder.mul(index, _I64(kind.element.dtype.itemsize))
    return _offset(builder, _parts(builder, array)[0], distance)


def _require(
    context: Any, builder: Any, kind: ArrayType, low: Any, comparison: str, high: Any
) -> None:
    """The comparison is unsigned, so a negative index fails too."""
    if kind.checks_bounds:
        with cgutils.if_unlikely(
            builder, builder.not_(builder.icmp_unsigned(comparison, low, high))
        ):
            context.call_conv.return_user_exc(builder, IndexError)


def _checked_element_at(context: Any, builder: Any, kind: ArrayType, array: Any, index: Any) -> Any:
    _require(context, builder, kind, index, "<", _parts(builder, array)[1])
    return _element_at(builder, kind, array, index)


# record.field


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, owner: RecordType, name: str) -> Any:
        field = owner.record.fields.get(name)
        return field and type_of(field.layout, owner.checks_bounds)


def _get_field(context: Any, builder: Any, owner: RecordType, record: Any, name: str) -> Any:
    layout, offset = owner.record.fields[name]
    address = _offset(builder, record, _I64(offset))
    if isinstance(layout, Number):
        return _load_number(context, builder, address, layout)
    if isinstance(layout, ArrayOf) and layout.length is not None:
        return _array(builder, address, _I64(layout.length))
    kind = context.get_value_type(type_of(layout, owner.checks_bounds))
    if isinstance(layout, Reference):
        return _load(builder, address, kind, is_constant=True)
    value = ir.Constant(kind, ir.Undefined)
    for index, part in enumerate(kind.elements):
        word = _load(builder, _offset(builder, address, _I64(8 * index)), part, is_constant=True)
        value = builder.insert_value(value, word, index)
    return value


def _set_field(context: Any, builder: Any, called: Any, arguments: Any, name: str) -> None:
    (owner, kind), (record, value) = called.args, arguments
    layout, offset = owner.record.fields[name]
    if not isinstance(layout, Number) or layout.is_constant:
        raise TypeError(f"a driver cannot change {owner.record.__name__}.{name}")
    _store_number(context, builder, _offset(builder, record, _I64(offset)), layout, value, kind)


infer_getattr(_Fields)
lower_getattr_generic(RecordType)(_get_field)
lower_setattr_generic(RecordType)(_set_field)


# array[index], array[start:stop], len(array), and the operations


def _define(function: Any, *parameters: Any, result: Any) -> Callable[[Code], Code]:
    """Makes the decorated function the code for a call with arguments of these classes of type.

    `result` is the type of the call, or a function that finds it from the arguments' types.
    """

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _: Any) -> Any:
            given = [types.unliteral(each) for each in arguments]
            if len(given) != len(parameters) or not all(map(isinstance, given, parameters)):
                return None
            kinds = [types.int64 if isinstance(each, types.Integer) else each for each in given]
            return signature(result if isinstance(result, types.Type) else result(*given), *kinds)

    infer_global(function)(Template)
    return lower_builtin(function, *parameters)  # type: ignore[no-any-return]


@_define(operator.getitem, ArrayType, types.Integer, result=lambda array, _: array.item)
def _get_element(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    kind = called.args[0]
    address = _checked_element_at(context, builder, kind, *arguments)
    is_number = isinstance(kind.element, Number)
    return _load_number(context, builder, address, kind.element) if is_number else address


@_define(operator.setitem, ArrayType, types.Integer, types.Number, result=types.none)
def _set_element(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    (kind, _, value_kind), (array, index, value) = called.args, arguments
    address = _checked_element_at(context, builder, kind, array, index)
    _store_number(context, builder, address, kind.element, value, value_kind)
    return context.get_dummy_value()


@_define(operator.getitem, ArrayType, types.SliceType, result=lambda array, _: array)
def _get_slice(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    kind, array = called.args[0], arguments[0]
    if called.args[1].has_step:
        raise TypeError("a slice in a driver cannot have a step")
    part, length = (
        context.make_helper(builder, called.args[1], arguments[1]),
        _parts(builder, array)[1],
    )
    stop = builder.select(builder.icmp_signed("==", part.stop, _I64(_OPEN_END)), length, part.stop)
    _require(context, builder, kind, part.start, "<=", stop)
    _require(context, builder, kind, stop, "<=", length)
    start = _element_at(builder, kind, array, part.start)
    return _array(builder, start, builder.sub(stop, part.start))


@_define(len, ArrayType, result=types.int64)
def _length(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    return _parts(builder, arguments[0])[1]


def _viewed(array: ArrayType, element: Any) -> ArrayType:
    if isinstance(element, RecordClassType):
        return ArrayType(element.record, array.checks_bounds)
    return ArrayType(Number(as_dtype(element.instance_type)), array.checks_bounds)


@_define(operations.view, ArrayType, RecordClassType, result=_viewed)
@_define(operations.view, ArrayType, types.NumberClass, result=_viewed)
def _view(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    start, length = _parts(builder, arguments[0])
    old, new = (_I64(each.element.dtype.itemsize) for each in (called.args[0], called.return_type))
    return _array(builder, start, builder.udiv(builder.mul(length, old), new))


@_define(operations.prefetch, ArrayType, types.Integer, result=types.none)
def _prefetch(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(ir.VoidType(), [_ADDRESS, _I32, _I32, _I32])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [_ADDRESS], kind)
    # For reading, to be kept in every level of the cache, and of data rather than code.
    builder.call(
        hint, [_element_at(builder, called.args[0], *arguments), _I32(0), _I32(3), _I32(1)]
    )
    return context.get_dummy_value()


@_define(operations.call, types.UniTuple, types.BaseTuple, result=types.int64)
def _call(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    (code, tables), kinds = _parts(builder, arguments[0]), called.args[1]
    values = cgutils.unpack_tuple(builder, arguments[1], len(kinds))
    words = [
        _parts(builder, value)[0] if isinstance(kind, ArrayType) else value
        for kind, value in zip(kinds, values, strict=True)
    ]
    kernel = ir.FunctionType(_I64, [word.type for word in (*words, tables)])
    return builder.call(builder.inttoptr(code, kernel.as_pointer()), [*words, tables])


@_define(operations.bit_count, types.Integer, result=types.int64)
def _bit_count(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@_define(operations.lowest_bit, types.Integer, result=types.int64)
def _lowest_bit(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], ir.IntType(1)(0))


@_define(operations.highest_bit, types.Integer, result=types.int64)
def _highest_bit(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    return builder.sub(_I64(63), builder.ctlz(arguments[0], ir.IntType(1)(0)))


# Atomic operations


def _atomic_operands(context: Any, builder: Any, called: Any, arguments: Any) -> list[Any]:
    """The element's address, and then the other arguments as numbers of the element's width."""
    kind, (array, index, *values) = called.args[0], arguments
    element = ir.IntType(8 * kind.element.dtype.itemsize)
    address = _checked_element_at(context, builder, kind, array, index)
    narrowed = [builder.trunc(value, element) for value in values]
    return [builder.bitcast(address, element.as_pointer()), *narrowed]


@_define(operations.atomic_load, ArrayType, types.Integer, result=types.int64)
def _atomic_load(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    (address,) = _atomic_operands(context, builder, called, arguments)
    size = called.args[0].element.dtype.itemsize
    return builder.zext(builder.load_atomic(address, "acquire", size), _I64)


@_define(operations.atomic_store, ArrayType, types.Integer, types.Integer, result=types.none)
def _atomic_store(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    address, value = _atomic_operands(context, builder, called, arguments)
    builder.store_atomic(value, address, "release", called.args[0].element.dtype.itemsize)
    return context.get_dummy_value()


@_define(operations.atomic_add, ArrayType, types.Integer, types.Integer, result=types.int64)
def _atomic_add(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    address, value = _atomic_operands(context, builder, called, arguments)
    return builder.zext(builder.atomic_rmw("add", address, value, "acq_rel"), _I64)


@_define(operations.compare_and_swap, ArrayType, *[types.Integer] * 3, result=types.boolean)
def _compare_and_swap(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    operands = _atomic_operands(context, builder, called, arguments)
    return builder.extract_value(builder.cmpxchg(*operands, "acq_rel", "acquire"), 1)
