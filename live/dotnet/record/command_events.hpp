#pragma once

#include <string>

#include "engine/contracts/event.hpp"
#include "live/os/foreground.hpp"

namespace testtape::dotnet {

/// The session of the recorded command itself.
class CommandEvents {
public:
    /// States the command, without its secrets, and that it begins.
    CommandEvents(const CommandLine& command, EventSink& sink);

    void state_sdk(const std::string& version);
    /// Facts of schemas/origin.hpp.
    void state_origin(std::vector<Field> facts);
    void state_build_error(std::string error);
    void end(const Ending& ending, Instant time);

private:
    void state(std::string_view group, std::string_view name, std::string value);

    EventSink* sink_;
    Place place_;
    std::string sdk_;
};

/// Those that its words set for the tests, as `env NAME=VALUE` and `dotnet test -e NAME=VALUE` do.
Variables variables_set_by(const CommandLine& command);

}  // namespace testtape::dotnet
