#pragma once

#include <cstddef>

// How often any form of operator new has been called so far.
std::size_t allocation_count();
