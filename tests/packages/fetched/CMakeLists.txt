cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

# [fetch]
include(FetchContent)
FetchContent_Declare(sdfgxx GIT_REPOSITORY ${SDFGXX_URL} GIT_TAG ${SDFGXX_COMMIT})
FetchContent_MakeAvailable(sdfgxx)

add_executable(app main.cpp)
target_link_libraries(app PRIVATE sdfgxx::sdfgxx)
# [/fetch]

get_directory_property(targets DIRECTORY ${sdfgxx_SOURCE_DIR} BUILDSYSTEM_TARGETS)
get_directory_property(folders DIRECTORY ${sdfgxx_SOURCE_DIR} SUBDIRECTORIES)
if(folders OR NOT targets STREQUAL "sdfgxx")
  message(FATAL_ERROR "A consumer must get only the library, but got: ${targets} ${folders}")
endif()
