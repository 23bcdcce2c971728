#pragma once

#include <future>

namespace testtape {

/// For work that a second core can do meanwhile. A page on a static host can have no threads.
#ifdef __EMSCRIPTEN__
inline constexpr std::launch on_second_core = std::launch::deferred;
#else
inline constexpr std::launch on_second_core = std::launch::async | std::launch::deferred;
#endif

}  // namespace testtape
