#include <clocale>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const testtape::fuzz::Target* const target = [] {
        static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));  // As the program does.
        const char* name = std::getenv("FUZZ_TARGET");
        return testtape::fuzz::target_named(name != nullptr ? name : "");
    }();
    if (target == nullptr) throw std::invalid_argument("FUZZ_TARGET names no target. Use scripts/fuzz");
    target->take({reinterpret_cast<const char*>(data), size});
    return 0;
}
