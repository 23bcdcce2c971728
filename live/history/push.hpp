#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "live/fleet/push.hpp"
#include "live/readers.hpp"

namespace testtape {

/// `history push`: from the user's files to a server.
class HistoryPush {
public:
    /// Each of `renamings` is `OLD=NEW`, for a suite. `server` must outlive this.
    HistoryPush(const Readers& readers, fleet::Server& server, const std::vector<std::string>& renamings);

    void add_inputs(const std::vector<std::string>& inputs);

    /// Reads only the files in which the index has a run that the server lacks.
    void add_state(const std::filesystem::path& state, bool rebuild);

    /// Sends what is left, and says what was done.
    std::string finish(bool as_json);

private:
    struct Renaming {
        std::string name;
        bool used = false;
    };

    void add(const std::string& file, const Report& report);

    Readers readers_;
    std::map<std::string, Renaming> renamings_;
    fleet::Push push_;
};

}  // namespace testtape
