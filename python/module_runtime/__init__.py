"""What the modules from `cuda2dgen --python` share. The generator copies it beside them."""
