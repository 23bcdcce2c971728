#include "live/dotnet/build/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/text.hpp"

namespace testtape::dotnet {

namespace fs = std::filesystem;

namespace {

std::size_t digest_of(const std::string& file) { return TextHash()(contents_if_any(file)); }

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildInputs, trees, files, own, ran_command, unknown)

BuildLedger::BuildLedger(const fs::path& state, const fs::path& target, const std::string& kind,
                         const std::string& request)
    : state_(fs::absolute(state).lexically_normal()),
      keepsake_(state, "builds", target.string() + kind, request) {
    const auto bytes = keepsake_.take();
    if (!bytes) {
        verbose("{} is built: no build of today had the same options and variables", target.string());
        before_.add_tree(repository_around(target.parent_path()));
        return;
    }
    const nlohmann::json kept = nlohmann::json::from_cbor(*bytes);
    kept.at("inputs").get_to(inputs_);
    kept.at("descriptions").get_to(descriptions_);
    before_ = inputs_.look(state_);
    std::vector<std::string> changed = Snapshot{kept.at("stamps")}.changes_to(before_);
    const nlohmann::json& products = kept.at("products");
    // Each `dotnet test` writes some of these again, as they were.
    std::erase_if(changed, [&](const std::string& file) {
        return products.contains(file) && before_.stamps.contains(file) &&
               products.at(file) == digest_of(file);
    });
    need_ = need_after(changed);
}

BuildLedger::Need BuildLedger::need_after(const std::vector<std::string>& changed) const {
    if (!changed.empty())
        verbose("{} changed since the last build, such as {}", changed.size(), changed.front());
    if (std::ranges::any_of(changed, steers_build)) return Need::log;
    if (!inputs_.unknown.empty()) {
        verbose("the build cannot be skipped: {}", inputs_.unknown);
        return Need::restore;
    }
    // The target of that command may be one that waits for its inputs to change.
    if (inputs_.ran_command) return Need::log;
    const auto may_be_of_package = [&](const std::string& file) {
        return !before_.stamps.contains(file) && !is_source_code(file);
    };
    if (std::ranges::any_of(changed, may_be_of_package)) return Need::restore;
    return changed.empty() ? Need::nothing : Need::compile;
}

void BuildLedger::learn(BuildInputs inputs) {
    if (inputs.ran_command && inputs_.ran_command) inputs.unknown = "each build runs a command";
    inputs_ = std::move(inputs);
}

void BuildLedger::keep(const std::vector<std::string>& descriptions, const std::set<std::string>& outputs) {
    inputs_.files.insert(outputs.begin(), outputs.end());
    Snapshot after = inputs_.look(state_);
    const auto began = began_.time_since_epoch().count();
    // The build may not have seen what was saved or deleted meanwhile. No file has an empty stamp.
    for (const std::string& file : before_.changes_to(after)) {
        const auto now = after.stamps.find(file);
        std::error_code ignored;
        const bool is_late = now == after.stamps.end()
                                 ? !fs::exists(file, ignored)
                                 : before_.stamps.contains(file) || now->second.second >= began;
        if (is_late && !outputs.contains(file) && !is_built(file)) after.stamps[file] = {};
    }
    constexpr std::uint64_t small = 65'536;
    std::map<std::string, std::size_t> products;
    for (const auto& [file, stamp] : after.stamps) {
        if (stamp.first <= small && is_built(file)) products[file] = digest_of(file);
    }
    std::string bytes;
    nlohmann::json::to_cbor({{"inputs", inputs_},
                             {"descriptions", descriptions},
                             {"stamps", after.stamps},
                             {"products", products}},
                            bytes);
    keepsake_.keep(bytes);
}

}  // namespace testtape::dotnet
