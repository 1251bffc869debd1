add_python_tests(docs)
