#pragma once

#include <vector>

#include "replay/platform/observed_run.hpp"

namespace testtape::platform {

using Entries = std::vector<const Entry*>;

Entries entries_where(const ObservedRun& run, const auto& holds) {
    Entries entries;
    for (const Entry& entry : run.roster.entries) {
        if (holds(entry)) entries.push_back(&entry);
    }
    return entries;
}

template <class Name>
std::vector<Name> names_of(const Entries& entries) {
    std::vector<Name> names;
    names.reserve(entries.size());
    for (const Entry* entry : entries) names.emplace_back(entry->test.name);
    return names;
}

}  // namespace testtape::platform
