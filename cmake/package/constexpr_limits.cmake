# Passes run inside the compiler, whose default limits stop a large program. They stay finite, so that an endless loop
# in a program still ends in an error. The macro tells the passes that they may make a program larger.
set(gnu_limits -fconstexpr-ops-limit=4294967296 -fconstexpr-loop-limit=16777216 -fconstexpr-depth=2048)
set(clang_limits -fconstexpr-steps=1073741824 -fconstexpr-depth=2048 -fbracket-depth=2048)
set(common_limits -ftemplate-depth=2048 -DSDFGXX_RAISED_LIMITS)

# nvcc evaluates everything itself, and then its host compiler does.
if(CMAKE_CUDA_HOST_COMPILER MATCHES "clang[^/]*$")
  set(nvcc_limits ${clang_limits})
else()
  set(nvcc_limits ${gnu_limits})
endif()
list(TRANSFORM nvcc_limits PREPEND -Xcompiler=)
list(APPEND nvcc_limits -Xcudafe=--max_cost_constexpr_call=1073741824 -Xcudafe=--max_depth_constexpr_call=2048)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(sdfgxx_constexpr_limits ${gnu_limits} ${common_limits})
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set(sdfgxx_constexpr_limits ${clang_limits} ${common_limits})
else()
  set(sdfgxx_constexpr_limits "")
endif()

target_compile_options(${target} INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${sdfgxx_constexpr_limits}>"
  "$<$<COMPILE_LANGUAGE:HIP>:${clang_limits};${common_limits}>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${nvcc_limits};${common_limits}>")
