# An application of its own, which finds sdfgxx wherever CMake, Conan or vcpkg has installed it.
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

# [find]
find_package(sdfgxx REQUIRED)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE sdfgxx::sdfgxx)
# [/find]
