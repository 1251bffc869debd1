"""The `cuda2dgen` command."""

import os
import sys

from ._toolchain import GENERATOR


def main() -> None:
    os.execv(GENERATOR, ["cuda2dgen", *sys.argv[1:]])


if __name__ == "__main__":
    main()
