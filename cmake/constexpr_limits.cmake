# Passes run inside the compiler, whose default limits stop a large program. They stay finite, so that an endless loop
# in a program still ends in an error. The macro tells the passes that they may make a program larger.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(sdfgxx_constexpr_limits
    -fconstexpr-ops-limit=4294967296 -fconstexpr-loop-limit=16777216 -fconstexpr-depth=2048 -ftemplate-depth=2048
    -DSDFGXX_RAISED_LIMITS)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set(sdfgxx_constexpr_limits
    -fconstexpr-steps=1073741824 -fconstexpr-depth=2048 -ftemplate-depth=2048 -fbracket-depth=2048
    -DSDFGXX_RAISED_LIMITS)
else()
  set(sdfgxx_constexpr_limits "")
endif()
