// What a file pays before its first program.
#include <sdfgxx/sdfgxx.hpp>
