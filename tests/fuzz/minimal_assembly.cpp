// Prints a seed for the reader of assemblies.

#include "tests/unit/minimal_assembly.hpp"

#include <iostream>

int main() { std::cout << testtape::testing::minimal_assembly(); }
