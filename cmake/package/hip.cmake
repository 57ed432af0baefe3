# Defines sdfgxx::hip, if HIP is found. With hipcc as the C++ compiler, it makes each source a GPU's too.
find_package(hip QUIET)

if(hip_FOUND)
  sdfgxx_add_target(hip)
  target_link_libraries(${target} INTERFACE $<IF:$<BOOL:${CMAKE_HIP_COMPILER_LOADED}>,hip::host,hip::device>)
else()
  set(missing "HIP, such as libamdhip64-dev; set hip_ROOT")
endif()
