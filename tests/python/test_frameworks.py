"""What PyTorch and JAX cannot see of an op must not give them wrong results."""

import callers
import numpy as np
import two_words
from devices import library, library_with_gpu
from support import Case


class PyTorchOnCpu(Case):
    device = "cpu"

    def setUp(self):
        self.torch = library("torch")
        self.ones = self.torch.ones(2, 3, device=self.device)
        self.gain = self.torch.ones(3, device=self.device)

    def doubled(self, a):
        out = self.torch.zeros(2, 3, device=self.device)
        callers.scale(a=a, out=out, gain=self.gain, lambda_=2)
        return out

    def test_autograd_notices_that_a_saved_tensor_was_written(self):
        weight, saved = self.ones.clone().requires_grad_(), self.ones.clone()
        for _ in range(3):  # later calls take what the first has learnt of the layouts
            loss, kept_loss = (weight * saved).sum(), (weight * self.ones).sum()
            callers.scale(a=self.ones, out=saved, gain=self.gain, lambda_=2)
            kept_loss.backward()
            with self.assertRaisesRegex(RuntimeError, "modified by an inplace operation"):
                loss.backward()

    def test_inference_mode_has_no_versions(self):
        with self.torch.inference_mode():
            for _ in range(3):
                self.assertEqual(self.doubled(self.ones.clone()).sum(), 12)

    def test_a_lazily_negated_tensor_is_refused(self):
        z = self.torch.complex(self.ones, self.ones)
        for _ in range(2):
            self.doubled(z.imag)
        with self.assertRaisesRegex(callers.Error, r"'a' is negated .* resolve_neg"):
            self.doubled(z.conj().imag)

    def test_a_parameter_is_told_to_detach(self):
        for _ in range(2):
            self.doubled(self.ones)
        for a in (self.torch.nn.Parameter(self.ones), self.ones.clone().requires_grad_()):
            with self.assertRaisesRegex(callers.Error, r"'a' needs gradients.*detach"):
                self.doubled(a)

    def test_a_trace_has_the_call(self):
        make_fx = library("torch.fx.experimental.proxy_tensor").make_fx
        for _ in range(2):
            self.doubled(self.ones)
        self.assertEqual(make_fx(lambda a: self.doubled(a))(self.ones)(3 * self.ones).sum(), 36)
        traced = self.torch.jit.trace(lambda a: self.doubled(a), self.ones)
        self.assertEqual(traced(3 * self.ones).sum(), 36)

    def test_a_call_that_no_operator_can_make_is_not_traced(self):
        make_fx = library("torch.fx.experimental.proxy_tensor").make_fx
        with self.assertRaisesRegex(callers.Error, "is being traced"):
            make_fx(lambda a: callers.scale(a=a, gain=self.gain, lambda_=2, stream_=0))(self.ones)

    def test_torch_compile_keeps_an_op_in_its_graph(self):
        compiled = self.torch.compile(
            lambda a: self.doubled(a + 1) + 1, backend="aot_eager", fullgraph=True
        )
        for value in (1, 2, 3):
            self.assertEqual(compiled(value * self.ones).tolist(), [[2 * value + 3] * 3] * 2)

    def test_a_stream_of_any_device(self):
        stream = self.torch.Stream(device=self.device)
        self.assertEqual(self.ones.sum() + self.gain.sum(), 9)  # which also waits for them
        callers.scale(a=self.ones, out=self.ones, gain=self.gain, lambda_=2, stream_=stream)
        if self.device == "cuda":
            stream.synchronize()
        self.assertEqual(self.ones.sum(), 12)


class PyTorchOnGpu(PyTorchOnCpu, Case):
    device = "cuda"

    def setUp(self):
        if not library_with_gpu("torch"):
            self.skipTest("needs PyTorch and a GPU")
        super().setUp()


class JaxOnGpu(Case):
    def test_an_array_that_is_still_being_computed_is_awaited(self):
        jax, torch = library("jax"), library_with_gpu("torch")
        if not torch or jax.default_backend() != "gpu":
            self.skipTest("needs PyTorch, and JAX on a GPU")
        slow = jax.jit(lambda x: jax.lax.fori_loop(0, 3000, lambda _, y: y[::-1] + 1, x))
        high = torch.zeros(1, device="cuda")
        for start in range(3):
            two_words.top(a=slow(jax.numpy.full(1 << 22, start, np.float32)), high=high)
            self.assertEqual(high.item(), 3000 + start)
