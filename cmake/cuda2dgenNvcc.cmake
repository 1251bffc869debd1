# Compiles .cu files in projects that have not enabled CMake's CUDA language. Enabling it from a
# function or from a dependency's directory would not serve the caller.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# The architectures of this machine's GPUs, which may be none.
function(_cuda2d_local_architectures result)
  if(NOT DEFINED CACHE{CUDA2D_LOCAL_ARCHITECTURES})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      OUTPUT_VARIABLE listed RESULT_VARIABLE failed ERROR_QUIET)
    get_property(nvcc GLOBAL PROPERTY CUDA2D_NVCC)
    execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE supported ERROR_QUIET)
    string(REPLACE "." "" listed "${listed}")
    string(REGEX MATCHALL "[0-9]+" listed "${listed}")
    set(found "")
    foreach(architecture IN LISTS listed)
      if(NOT failed AND NOT CMAKE_CROSSCOMPILING AND supported MATCHES "sm_${architecture}\n")
        list(APPEND found ${architecture})
      endif()
    endforeach()
    set(CUDA2D_LOCAL_ARCHITECTURES "${found}" CACHE INTERNAL "")
  endif()
  set(${result} "${CUDA2D_LOCAL_ARCHITECTURES}" PARENT_SCOPE)
endfunction()

# Puts sm_75, the oldest that the kernels run on, in the place of any older one in the list.
# CUDA 12 has those in `all`, and sm_52 is its default.
function(_cuda2d_supported_architectures variable)
  set(architectures "${${variable}}")
  if(architectures MATCHES "^all(-major)?$")
    set(pattern "[0-9]+\n")
    if(CMAKE_MATCH_1)
      set(pattern "[0-9]+0\n")
    endif()
    get_property(nvcc GLOBAL PROPERTY CUDA2D_NVCC)
    execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE listed)
    string(REGEX MATCHALL "${pattern}" architectures "${listed}")
    list(TRANSFORM architectures STRIP)
    list(SORT architectures COMPARE NATURAL)
    list(GET architectures -1 newest)
    list(TRANSFORM architectures APPEND -real)
    list(APPEND architectures 75-real ${newest}-virtual)
  endif()
  list(TRANSFORM architectures REPLACE "^([1-6][0-9]|7[0-4])($|-)" "75\\2")
  list(REMOVE_DUPLICATES architectures)
  set(${variable} "${architectures}" PARENT_SCOPE)
endfunction()

# nvcc hands a file's name to a shell. So it gets a copy of one whose name means something there.
function(_cuda2d_name_for_nvcc source result)
  cmake_path(GET source FILENAME name)
  set(copy "${source}")
  if(name MATCHES "[$`\"]")
    string(MD5 digest "${name}")
    cmake_path(REPLACE_FILENAME copy "kernels_${digest}.cu")
    add_custom_command(OUTPUT "${copy}" COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${copy}"
      DEPENDS "${source}" VERBATIM)
  endif()
  set(${result} "${copy}" PARENT_SCOPE)
endfunction()

# nvcc's flags for CMAKE_CUDA_ARCHITECTURES, and for any further architectures given.
function(_cuda2d_architecture_flags result)
  set(architectures "$ENV{CUDAARCHS}")
  if(DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
  endif()
  if(NOT architectures AND NOT architectures STREQUAL "") # OFF leaves it to the user's flags
    set(${result} "" PARENT_SCOPE)
    return()
  endif()
  if(NOT architectures OR architectures STREQUAL "native")
    _cuda2d_local_architectures(architectures)
    if(NOT architectures)
      set(architectures 90)
    endif()
    list(APPEND architectures 75-virtual) # which the driver compiles for any other GPU
  endif()
  _cuda2d_supported_architectures(architectures)

  set(flags "")
  foreach(architecture IN LISTS architectures ARGN)
    if(NOT architecture MATCHES "^([0-9]+[a-z]?)(-real|-virtual)?$")
      message(FATAL_ERROR "'${architecture}' in CMAKE_CUDA_ARCHITECTURES is not an architecture")
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
      list(APPEND flags -gencode=arch=compute_${CMAKE_MATCH_1},code=sm_${CMAKE_MATCH_1})
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-real")
      list(APPEND flags -gencode=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES flags)
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Compiles `source` with the target's include directories, and adds the object to the target.
function(_cuda2d_add_nvcc_object target source)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "ALSO_FOR;FLAGS")
  get_property(nvcc GLOBAL PROPERTY CUDA2D_NVCC)
  _cuda2d_architecture_flags(flags ${ARG_ALSO_FOR})
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(user_flags "")
  if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "Clang") # whose flags are not nvcc's
    separate_arguments(user_flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
  endif()
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source FILENAME name)
  # One object serves every configuration: a debug build of a kernel is rarely what is wanted.
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}_nvcc/${name}.o")
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}_nvcc")
  add_custom_command(OUTPUT "${object}"
    COMMAND "${nvcc}" -std=c++17 -O2 -Xcompiler=-fPIC ${flags} ${user_flags} ${ARG_FLAGS}
      "-I$<JOIN:$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>>,;-I>"
      -MD -MF "${object}.d" -MT "${name}.o" -c "${source}" -o "${object}"
    COMMAND "${CMAKE_COMMAND}" "-DOBJECT=${object}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda2dgenDepfile.cmake"
    DEPENDS "${source}"
    DEPFILE "${object}.d"
    COMMENT "Compiling ${name} with nvcc"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()

cmake_policy(POP)
