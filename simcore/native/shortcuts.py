"""Skip or remember the work in numba that a game never needs. This changes how long compiling takes, and no result."""

from typing import Any

from numba import types
from numba.core import base, postproc, transforms, typed_passes
from numba.core.types.functions import BaseFunction

_PLAIN = (types.Number, types.Boolean)
_stock_call_type, _stock_post_process = BaseFunction.get_call_type, postproc.PostProcessor.run
_signatures: dict[Any, Any] = {}
_sizes: dict[str, int] = {}


def _call_type(function: Any, context: Any, args: Any, kws: Any) -> Any:
    """Each `+` of two integers would otherwise be tried against every kind of array first."""
    if kws or not args or not all(isinstance(argument, _PLAIN) for argument in args):
        return _stock_call_type(function, context, args, kws)
    key = function, tuple(args)
    if key not in _signatures:
        _signatures[key] = _stock_call_type(function, context, args, kws)
    return _signatures[key]


def _post_process(processor: Any, emit_dels: bool = False, extend_lifetimes: bool = False) -> None:
    """Nothing counts references, so only a generator needs to know when each variable dies."""
    code = processor.func_ir
    if code.is_generator:
        _stock_post_process(processor, emit_dels, extend_lifetimes)
    else:
        code.blocks, code.generator_info = transforms.canonicalize_cfg(code.blocks), None
        code.variable_lifetime = postproc.VariableLifetime(code.blocks)


def _size(context: Any, kind: Any) -> int:
    if str(kind) not in _sizes:
        _sizes[str(kind)] = kind.get_abi_size(context.target_data)
    return _sizes[str(kind)]


BaseFunction.get_call_type = _call_type
base.BaseContext.get_abi_sizeof = _size
postproc.PostProcessor.run = _post_process
# This fuses expressions of whole arrays, which a game can't have.
typed_passes.NopythonRewrites.run_pass = lambda rewrites, state: False
