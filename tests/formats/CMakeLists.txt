# ./dev formats builds and runs it, since its readers need packages of their own.
add_executable(write_cases EXCLUDE_FROM_ALL write_cases.cpp)
target_include_directories(write_cases PRIVATE ..)
target_compile_options(write_cases PRIVATE -O0)
target_link_libraries(write_cases PRIVATE compiled_passes)
