# Defines sdfgxx::simt, if Boost.Context is found. Its fibers are the threads of the emulated GPU.
find_path(SDFGXX_BOOST_INCLUDE_DIR boost/context/fiber.hpp HINTS ${Boost_ROOT} ${BOOST_ROOT} PATH_SUFFIXES include)
find_library(SDFGXX_BOOST_CONTEXT boost_context HINTS ${Boost_ROOT} ${BOOST_ROOT} PATH_SUFFIXES lib)

if(SDFGXX_BOOST_INCLUDE_DIR AND SDFGXX_BOOST_CONTEXT)
  add_library(sdfgxx_simt INTERFACE)
  add_library(sdfgxx::simt ALIAS sdfgxx_simt)
  target_include_directories(sdfgxx_simt SYSTEM INTERFACE ${SDFGXX_BOOST_INCLUDE_DIR})
  target_link_libraries(sdfgxx_simt INTERFACE sdfgxx::sdfgxx ${SDFGXX_BOOST_CONTEXT})
elseif(SDFGXX_SIMT)
  message(FATAL_ERROR "SDFGXX_SIMT needs Boost.Context, such as libboost-context-dev; set Boost_ROOT")
endif()
