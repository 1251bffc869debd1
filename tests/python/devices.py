"""Runs the same test on NumPy's arrays, and on a GPU with PyTorch's."""

import importlib.util
import unittest

import numpy as np


def library(name):
    if not importlib.util.find_spec(name.partition(".")[0]):
        raise unittest.SkipTest(f"needs {name}")
    return importlib.import_module(name)


def library_with_gpu(name):
    if not importlib.util.find_spec(name):
        return None
    library = importlib.import_module(name)
    return library if library.cuda.is_available() else None


torch = library_with_gpu("torch")


def call_on_cpu(op, **arguments):
    op(**arguments)


def call_on_gpu(op, **arguments):
    """The NumPy arrays among the arguments go there, and come back."""

    def moved(value):
        if isinstance(value, tuple):
            return tuple(map(moved, value))
        if not isinstance(value, np.ndarray):
            return value
        if "float8" in value.dtype.name:
            return moved(value.view(np.uint8)).view(getattr(torch, value.dtype.name))
        return torch.tensor(value.copy(), device="cuda")

    there = {name: moved(value) for name, value in arguments.items()}
    op(**there)
    for name, given in arguments.items():
        value, result = (
            (given[0], there[name][0]) if isinstance(given, tuple) else (given, there[name])
        )
        if isinstance(value, np.ndarray) and value.size:
            value[...] = result.view(torch.uint8).cpu().numpy().view(value.dtype)
