"""Ops as PyTorch's operators, beside PyTorch's own."""

import runpy

import made
import transformer
from devices import library, library_with_gpu
from support import SOURCE, Case


class OperatorsOnCpu(Case):
    device, backend = "cpu", "aot_eager"

    def setUp(self):
        torch = self.torch = library("torch")
        torch.manual_seed(1)
        torch.compiler.reset()
        self.x, self.gate = self.leaf(2, 3, 8), self.leaf(2, 3, 8)
        self.weight, self.label = self.leaf(8), torch.randint(8, (2, 3), device=self.device)

    def leaf(self, *shape):
        return self.torch.randn(
            shape, dtype=self.torch.float64, device=self.device
        ).requires_grad_()

    def ours(self, x, gate, weight, label):
        hidden = transformer.swiglu(
            x=transformer.rms_norm(x=x, weight=weight, epsilon=1e-5), gate=gate
        )
        return transformer.cross_entropy(x=hidden, label=label).mean()

    def theirs(self, x, gate, weight, label):
        functional = self.torch.nn.functional
        hidden = functional.rms_norm(x, x.shape[-1:], weight, 1e-5) * functional.silu(gate)
        return functional.cross_entropy(hidden.flatten(0, -2), label.flatten())

    def expect_the_same(self, function, *inputs, **margins):
        found, expected = function(*inputs), self.theirs(*inputs)
        gradients = [self.torch.autograd.grad(loss, inputs[:3]) for loss in (found, expected)]
        self.torch.testing.assert_close((found, gradients[0]), (expected, gradients[1]), **margins)

    def test_gradcheck(self):
        self.assertTrue(
            self.torch.autograd.gradcheck(self.ours, (self.x, self.gate, self.weight, self.label))
        )

    def test_bfloat16(self):
        inputs = [
            leaf.detach().bfloat16().requires_grad_() for leaf in (self.x, self.gate, self.weight)
        ]
        self.expect_the_same(self.ours, *inputs, self.label, atol=0.02, rtol=0.03)

    def test_the_example_trains_as_pytorch_does(self):
        example = runpy.run_path(str(SOURCE / "examples/train_transformer.py"))
        for dtype, margin in (self.torch.float32, 1e-4), (self.torch.bfloat16, 0.05):
            found, expected = (
                example["train"](ops, dtype, self.device, self.backend, steps=6)
                for ops in (transformer, example["PLAIN_OPS"])
            )
            self.assertLess(found[-1], found[0] / 2)
            self.torch.testing.assert_close(found, expected, atol=margin, rtol=0)

    def test_opcheck(self):
        x = self.x.detach().float()
        for operator, arguments in [
            (transformer.rms_norm.operator(), (self.x, self.weight, 1e-5)),
            (transformer.cross_entropy.operator(), (self.x, self.label)),
            (made.both.operator(), (x,)),
            (made.weigh.operator("y"), (x, x.clone(), [2.0, 1.0])),
        ]:
            self.assertEqual(
                set(self.torch.library.opcheck(operator, arguments).values()), {"SUCCESS"}
            )

    def test_a_whole_graph_is_compiled_for_any_size(self):
        compiled = self.torch.compile(self.ours, fullgraph=True, backend=self.backend)
        self.expect_the_same(compiled, self.x, self.gate, self.weight, self.label)
        self.expect_the_same(
            compiled, self.leaf(5, 3, 8), self.leaf(5, 3, 8), self.weight, self.label[[0] * 5]
        )

    def test_tuples_pairs_and_passed_targets_are_compiled(self):
        def function(x, y, text, offsets):
            made.accumulate(x=x, y=y)
            return made.both(x=y).totals, made.shout(text=(text, offsets)).upper[0]

        x, y = self.torch.ones(2, 3, 4, device=self.device).unbind()
        text = self.torch.tensor([97, 98], dtype=self.torch.uint8, device=self.device)
        compiled = self.torch.compile(function, fullgraph=True, backend=self.backend)
        totals, upper = compiled(x.clone(), y, text, text.new_tensor([0, 2]).long())
        self.assertEqual((totals.tolist(), upper.tolist(), y.sum()), ([[6] * 4], [65, 66], 24))

    def test_export_and_make_fx(self):
        ours, inputs = self.ours, (self.x, self.gate, self.weight, self.label)

        class Loss(self.torch.nn.Module):
            def forward(self, x, gate, weight, label):
                return ours(x, gate, weight, label)

        make_fx = library("torch.fx.experimental.proxy_tensor").make_fx
        for traced in (self.torch.export.export(Loss(), inputs).module(), make_fx(Loss())(*inputs)):
            self.expect_the_same(traced, self.leaf(2, 3, 8), *inputs[1:])

    def test_a_gradient_is_never_dropped(self):
        x = self.x.float()
        with self.assertRaisesRegex(
            made.Error, "'x' needs gradients, but the op has no 'backward'"
        ):
            made.shift(x=x, offset=1)
        with self.assertRaisesRegex(made.Error, "only targets that the call makes"):
            transformer.swiglu(x=self.x, gate=self.gate, y=self.torch.empty_like(self.x))
        with self.torch.no_grad():
            for _ in range(2):
                self.assertTrue(made.shift(x=x, offset=1).equal(x + 1))

    def test_a_nested_tensor_is_jagged(self):
        rows = [self.torch.tensor(row, dtype=self.torch.uint8) for row in ([97, 99], [100])]
        text = self.torch.nested.nested_tensor(rows, layout=self.torch.jagged, device=self.device)
        self.assertEqual(made.shout(text=text).upper[0].tolist(), [65, 67, 68])
        self.assertEqual([part.tolist() for part in made.letters(text=text)], [[1, 0], [0, 1, 2]])


class OperatorsOnGpu(OperatorsOnCpu, Case):
    device, backend = "cuda", "cudagraphs"

    def setUp(self):
        if not library_with_gpu("torch"):
            self.skipTest("needs PyTorch with a GPU")
        super().setUp()
