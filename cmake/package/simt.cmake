# Defines sdfgxx::simt, if Boost.Context is found. Its fibers are the threads of the emulated GPU.
find_path(SDFGXX_BOOST_INCLUDE_DIR boost/context/fiber.hpp HINTS ${Boost_ROOT} ${BOOST_ROOT} PATH_SUFFIXES include)
find_library(SDFGXX_BOOST_CONTEXT boost_context HINTS ${Boost_ROOT} ${BOOST_ROOT} PATH_SUFFIXES lib)

if(SDFGXX_BOOST_INCLUDE_DIR AND SDFGXX_BOOST_CONTEXT)
  sdfgxx_add_target(simt)
  target_include_directories(${target} SYSTEM INTERFACE ${SDFGXX_BOOST_INCLUDE_DIR})
  target_link_libraries(${target} INTERFACE ${SDFGXX_BOOST_CONTEXT})
else()
  set(missing "Boost.Context, such as libboost-context-dev; set Boost_ROOT")
endif()
