# Writes OUTPUT, a C file that holds the text of each of FILES under its file name.
cmake_minimum_required(VERSION 3.21)

set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS FILES)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  cmake_path(GET path FILENAME name)
  string(APPEND arrays "static const unsigned char file_${index}[] = {\n${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)file_${index}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.h\"\n\n${arrays}\n"
  "const NamedText embedded_files[] = {\n${entries}    {NULL, NULL},\n};\n")
