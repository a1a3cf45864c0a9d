"""Instructions that numba has no words for."""

from typing import Any

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types

intrinsic: Any = extending.intrinsic  # its stubs forget that callers leave out the first argument


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load `array[index]` into the cache, and go on without waiting."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        to_read, to_keep, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", fnty=kind), [address, to_read, to_keep, as_data])

    return types.void(array, index), generate


@intrinsic
def trailing_zeros(_: Any, bits: Any) -> Any:
    """The place of the lowest set bit of a `uint64`."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(bits), generate


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index = arguments
    return builder.gep(context.make_array(signature.args[0])(context, builder, array).data, [index])
