"""scikit-build-core, which also asks for NVIDIA's wheels where there is no CUDA Toolkit.

The runtime has kernels of its own, and a build cannot know whether `[cuda]` was asked for.
"""

import os
import platform
import shutil
from glob import glob
from typing import Any, Optional

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403

# As the extra `cuda` in pyproject.toml.
_NVCC = "cuda-toolkit[cccl,crt,cudart,nvcc,nvvm]==13.0.*"


def get_requires_for_build_wheel(  # type: ignore[no-redef]
    config_settings: Optional[dict[str, Any]] = None,
) -> list[str]:
    has_toolkit = shutil.which(os.environ.get("CUDACXX") or "nvcc") or glob(
        "/usr/local/cuda*/bin/nvcc"
    )
    is_refused = (config_settings or {}).get("cmake.define.CUDA2D_CUDA") == "OFF"
    could_run = platform.machine() in ("x86_64", "aarch64") and shutil.which("g++")
    wheels = [_NVCC] if could_run and not has_toolkit and not is_refused else []
    return [*build.get_requires_for_build_wheel(config_settings), *wheels]
