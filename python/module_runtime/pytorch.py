"""What PyTorch must be asked and told, since it cannot see what an op does with its tensors."""

import functools
import sys
from typing import Any, Callable, TypeVar, cast

from .library import LEGACY_STREAM, Error

_Function = TypeVar("_Function", bound=Callable[..., Any])


def is_tensor(array: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(array, torch.Tensor)


def is_plain(array: Any) -> bool:
    """Whether it is a tensor whose device, type, shape and strides say all about its layout."""
    torch = sys.modules.get("torch")
    return (
        torch is not None
        and type(array) in (torch.Tensor, torch.nn.Parameter)
        and (array.is_cuda or array.is_cpu)
        and array.layout == torch.strided
        and not array.is_nested
    )


def current_stream(gpu: int) -> int:
    """torch.cuda.current_stream would take longer than the launch."""
    return sys.modules["torch"]._C._cuda_getCurrentRawStream(gpu) or LEGACY_STREAM


def handle_of(stream: Any) -> int:
    """Of a torch.Stream, which may be any device's."""
    if stream.device.type == "cpu":
        return 0
    fields = {name: getattr(stream, name) for name in ("stream_id", "device_index", "device_type")}
    return int(sys.modules["torch"].cuda.Stream(**fields).cuda_stream)


def is_tracing(torch: Any) -> bool:
    """A trace records only the calls of operators, and its tensors may have no memory."""
    return bool(torch._C._len_torch_dispatch_stack() or torch._C._is_tracing()) or (
        torch._C._is_torch_function_mode_enabled() and _has_proxy_mode()
    )


def _has_proxy_mode() -> bool:
    proxies = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return bool(proxies and proxies.get_proxy_mode())


def guards_for(tensors: list[Any]) -> tuple[Callable[[], Any], ...]:
    """Quick tests, one of which is true whenever a call on the tensors would now be recorded."""
    if not tensors:
        return ()
    torch = sys.modules["torch"]
    has_mode = torch._C._is_torch_function_mode_enabled  # as set_default_device makes one
    guards = [torch._C._len_torch_dispatch_stack, torch._C._is_tracing]
    guards.append(_has_proxy_mode if has_mode() else has_mode)
    return (*guards, *[torch.is_grad_enabled] * any(tensor.requires_grad for tensor in tensors))


def needs_gradient(array: Any) -> bool:
    return is_tensor(array) and array.requires_grad and sys.modules["torch"].is_grad_enabled()


def check_tensor(name: str, tensor: Any) -> None:
    if tensor.is_meta or _has_proxy_mode() or sys.modules["torch"]._C._is_tracing():
        raise Error(
            f"'{name}' is being traced, and the trace would leave this call out; only a call on "
            "tensors alone can be, without Offsets or a stream"
        )
    if needs_gradient(tensor):
        raise Error(f"'{name}' needs gradients, and this call gives none; pass its detach()")
    if tensor.is_neg():
        raise Error(f"'{name}' is negated only by a flag of PyTorch's; pass its resolve_neg()")


def note_written(array: Any) -> None:
    """Autograd then raises if it has saved the old values, and gives no wrong gradient."""
    if is_tensor(array) and not array.is_inference():
        sys.modules["torch"].autograd.graph.increment_version(array)


def outside_compiled_graphs(function: _Function) -> _Function:
    """Makes torch.compile end its graph before a call of `function`, and run that as it is."""

    @functools.wraps(function)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        dynamo = sys.modules.get("torch._dynamo")
        if dynamo is not None and sys.modules["torch"].compiler.is_dynamo_compiling():
            return dynamo.disable(function)(*arguments, **keywords)
        return function(*arguments, **keywords)

    return cast(_Function, wrapper)
