#include "analyzers/dotnet/doctor/translation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "analyzers/dotnet/doctor/filters.hpp"
#include "engine/support/slices.hpp"

namespace testtape::doctor {
namespace {

/// Two ways to ask for the same. The first row that fits counts.
struct Counterpart {
    std::string_view vstest;
    std::string_view value;  ///< The start of its value. Empty if it has none, and `*` if both have the same.
    std::string_view application;
    unsigned dialects = dialect::all;
};

constexpr auto counterparts = std::to_array<Counterpart>({
    {"--logger", "trx", "--report-xunit-trx", dialect::xunit},
    {"--logger", "trx", "--report-trx"},
    {"--logger", "html", "--report-xunit-html", dialect::xunit},
    {"--logger", "junit", "--report-junit", dialect::xunit3},
    {"--logger", "junit", "--report-xunit-junit", dialect::xunit4},
    {"--logger", "console;verbosity=detailed", "--output Detailed"},
    {"--logger", "console;verbosity=normal", "--output Detailed"},
    {"--collect", "Code Coverage", "--coverage"},
    {"--collect", "XPlat Code Coverage", "--coverage --coverage-output-format cobertura"},
    {"--collect", "XPlat Code Coverage", "--coverlet"},
    {"--blame-hang", "", "--hangdump"},
    {"--blame-hang-timeout", "*", "--hangdump --hangdump-timeout"},
    {"--blame-crash", "", "--crashdump"},
    {"--blame", "", "--crashdump"},
    {"--diag", "diag.log", "--diagnostic"},
});

std::vector<Option> options_in(std::string_view words) {
    std::vector<std::string> all = lines_of(replaced(words, " ", "\n"));
    all.insert(all.begin(), "application");
    return Request::parse(all).options;
}

class Translator {
public:
    Translator(const Request& request, Mode mode, unsigned dialect)
        : request_(&request), mode_(mode), dialect_(dialect), done_{.request = request} {
        done_.request.options.clear();
    }

    Translation translate() && {
        std::vector<Option> filters;
        for (const Option& option : request_->options) {
            const bool is_foreign = mode_ == Mode::vstest || !takes(option, dialect_);
            if (option.is_filter() && option.name != "--filter" && is_foreign) {
                filters.push_back(option);
            } else if (is_foreign && is_for_application(option)) {
                add_for_vstest(option);
            } else {
                add(option);
            }
        }
        if (filters.empty()) return std::move(done_);
        const auto filter = vstest_filter_for(filters, dialect_);
        filter ? add(Option::of("--filter", {*filter})) : drop(filters.front());
        return std::move(done_);
    }

private:
    static bool is_for_application(const Option& option) {
        const Home home = option.known().home;
        return home == Home::application ||
               (home == Home::unknown && option.after_dashes && !option.name.empty());
    }

    void drop(const Option& option) {
        done_.dropped.push_back(option);
        done_.lost_filter |= option.is_filter();
        done_.remarks.push_back(fmt::format("{} has no counterpart here", fmt::join(option.words, " ")));
    }

    void put(Option option) {
        const Home home = option.known().home;
        const bool is_for_runner = home == Home::vstest || is_for_application(option);
        const bool needs_dashes = mode_ == Mode::bridge || request_->verb == "run";
        option.after_dashes = option.is_setting() || (is_for_runner && needs_dashes);
        if (!option.known().package.empty()) done_.packages.insert(option.known().package);
        std::vector<Option>& options = done_.request.options;
        if (std::ranges::count(options, option.words, &Option::words) == 0)
            options.push_back(std::move(option));
    }

    void add(const Option& option) {
        const Home home = option.known().home;
        const bool is_new = mode_ == Mode::platform;
        if (option.name.empty() && !option.after_dashes && is_new) return add_target(option.value());
        if (home == Home::new_build && mode_ < Mode::platform)
            return option.value() == request_->target() ? put(Option::of("", option.values)) : drop(option);
        if (mode_ == Mode::vstest || (home == Home::old_build && mode_ == Mode::bridge)) return put(option);
        if (option.name == "--nologo") return;
        if (option.is_setting() || home == Home::old_build) return drop(option);
        if (home != Home::vstest) return put(option);
        takes(Option::of(option.name), dialect_) ? put(Option::of(option.name, option.values))
                                                 : add_for_application(option);
    }

    void add_target(const std::string& path) {
        const char* name = ends_ignoring_case(path, ".dll")    ? "--test-modules"
                           : contains(file_name(path), ".sln") ? "--solution"
                                                               : "--project";
        put(Option::of(name, {path}));
    }

    void add_for_application(const Option& option) {
        const std::string value = option.value();
        std::vector<Option> others;
        const auto* row = std::ranges::find_if(counterparts, [&](const Counterpart& each) {
            return each.vstest == option.name && (each.dialects & dialect_) != 0 &&
                   (each.value == "*" || option.name == "--diag" || starts_ignoring_case(value, each.value));
        });
        if (option.name == "--filter") others = filter_for(value, dialect_, done_.remarks);
        if (row != counterparts.end()) {
            others = options_in(row->application);
            if (row->value == "*") others.back() = Option::of(others.back().name, {value});
            if (const std::string_view file = before(after(value, "LogFileName="), ";"); !file.empty())
                others.push_back(
                    Option::of(others.front().name + "-filename", {std::string(file_name(file))}));
        }
        if (others.empty()) drop(option);
        for (Option& other : others) put(std::move(other));
    }

    void add_for_vstest(const Option& option) {
        const auto* row = std::ranges::find_if(counterparts, [&](const Counterpart& each) {
            const Option last = options_in(each.application).back();
            return last.name == option.name && (each.value == "*" || last.values == option.values);
        });
        if (option.name.ends_with("-filename")) return;
        if (row == counterparts.end()) return drop(option);
        if (row->value.empty()) return add(Option::of(std::string(row->vstest)));
        std::string value = row->value == "*" ? option.value() : std::string(row->value);
        if (const Option* file = request_->find(option.name + "-filename"))
            value += ";LogFileName=" + file->value();
        add(Option::of(std::string(row->vstest), {value}));
    }

    const Request* request_;
    Mode mode_;
    unsigned dialect_;
    Translation done_;
};

}  // namespace

std::string_view package_of_extension(std::string_view name) {
    for (const auto& [extension, package] : extension_packages) {
        if (equal_ignoring_case(extension, name)) return package;
    }
    return {};
}

bool takes(const Option& option, unsigned dialect) {
    const KnownOption& known = option.known();
    if (option.is_setting() || known.home == Home::old_build) return false;
    if (known.home < Home::vstest) return true;
    return (known.takers & dialect) != 0 && option.words.front().starts_with("--");
}

Translation translate(const Request& request, Mode mode, unsigned dialect) {
    return Translator(request, mode, dialect).translate();
}

}  // namespace testtape::doctor
