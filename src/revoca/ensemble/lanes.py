"""The processor's vector instructions, for GA 3's fitness. LLVM finds a form of them for any processor.

A value of `LANES` float32 numbers holds one number for each of as many individuals. A loop over an array goes
through memory at each step; such a value stays in registers, and rounds as the loop would. With plain numba
loops in its place, GA 3 takes about a third longer on the London study, of which it is the largest part.

Arrays are flat, and nothing checks their bounds. numba renews a cached kernel only when the kernel's own file
changes, so a change here needs one in `weight_loops.py` too.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

intrinsic: Any = extending.intrinsic  # its own type does not know that callers leave out an argument

_WIDTH, _PARTS = 16, 13  # LLVM takes a vector apart unless its width is a power of two
LANES = _WIDTH * _PARTS  # just covers GA 3's usual population
_PART = ir.VectorType(ir.FloatType(), _WIDTH)
_WHOLE = ir.ArrayType(_PART, _PARTS)
_INDEX = ir.IntType(32)
_FLOATS = types.float32[::1]


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WHOLE))


def _split(builder: Any, values: list) -> list[list]:
    return [[builder.extract_value(value, part) for value in values] for part in range(_PARTS)]


def _join(builder: Any, parts: list) -> Any:
    return reduce(lambda whole, at: builder.insert_value(whole, parts[at], at), range(_PARTS), _WHOLE(None))


def _lane_by_lane(operands: int, operation: Callable) -> Any:
    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _join(builder, [operation(builder, *parts) for parts in _split(builder, arguments)])

    return _LANES(*[_LANES] * operands), code


def _addresses(context: Any, builder: Any, array: Any, at: Any) -> list:
    data = context.make_array(_FLOATS)(context, builder, array).data
    first = builder.bitcast(builder.gep(data, [at]), _PART.as_pointer())
    return [builder.gep(first, [_INDEX(part)]) for part in range(_PARTS)]


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """``array[at : at + LANES]``."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _join(builder, [builder.load(at, align=4) for at in _addresses(context, builder, *arguments)])

    return _LANES(_FLOATS, types.intp), code


@intrinsic
def store(_: Any, array: Any, at: Any, values: Any) -> Any:
    """``array[at : at + LANES] = values``."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for part, address in enumerate(_addresses(context, builder, *arguments[:2])):
            builder.store(builder.extract_value(arguments[2], part), address, align=4)

    return types.void(_FLOATS, types.intp, _LANES), code


@intrinsic
def full(_: Any, value: Any) -> Any:
    """The value in every lane."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_PART(None), arguments[0], _INDEX(0))
        everywhere = builder.shuffle_vector(first, first, ir.VectorType(_INDEX, _WIDTH)([0] * _WIDTH))
        return _join(builder, [everywhere] * _PARTS)

    return _LANES(types.float32), code


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    return _lane_by_lane(2, ir.IRBuilder.fadd)


@intrinsic
def multiply(_: Any, a: Any, b: Any) -> Any:
    return _lane_by_lane(2, ir.IRBuilder.fmul)


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """``np.where(a < b, then, otherwise)``."""
    return _lane_by_lane(
        4, lambda builder, a, b, *ways: builder.select(builder.fcmp_ordered("<", a, b), *ways)
    )


@intrinsic
def all_less(_: Any, a: Any, b: Any) -> Any:
    """``np.all(a < b)``."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        less = reduce(
            builder.and_, [builder.fcmp_ordered("<", *parts) for parts in _split(builder, arguments)]
        )
        bits = builder.bitcast(less, ir.IntType(_WIDTH))
        return builder.icmp_signed("==", bits, bits.type(-1))

    return types.boolean(_LANES, _LANES), code
