# Writes OUTPUT, which is the kernels in INPUT with each row's mean off by a thousandth.
file(READ "${INPUT}" kernels)
string(REPLACE "= a - row_mean;" "= a - row_mean * 1.001f;" faulty "${kernels}")
if(faulty STREQUAL kernels)
  message(FATAL_ERROR "${INPUT} no longer has the statement to spoil")
endif()
file(WRITE "${OUTPUT}" "${faulty}")
