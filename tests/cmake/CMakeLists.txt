add_python_tests(cmake)
