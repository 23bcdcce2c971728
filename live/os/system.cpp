#include "live/os/system.hpp"

#include "recorder/secrets/variables.hpp"

namespace testtape {

void note_environment() {
    for (const auto& [name, value] : whole_environment()) secrets::note_variable(name, value);
}

}  // namespace testtape
