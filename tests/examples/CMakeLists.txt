add_python_tests(examples)
