#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/filter_report.hpp"

namespace testtape {

/// What a user asks a model: the tests, and what is to be different from the run that they came with. Each
/// value is as it was typed.
struct Question {
    std::shared_ptr<const Store> inputs;  ///< Null if there are none.

    std::optional<std::string> filter;
    std::optional<std::vector<std::string>> selected;
    std::optional<std::string> adapter;
    std::optional<std::string> framework;
    std::optional<std::string> test_sdk;
    std::optional<std::string> platform;
    std::shared_ptr<const Store> settings;  ///< Of one file, in place of the run's.
    std::vector<std::string> values;        ///< Each as in `Section.Key=Value`.

    std::function<void(std::string_view)> notice;  ///< Takes what the model had to assume.

    [[nodiscard]] bool changes_anything() const {
        return filter || selected || adapter || framework || test_sdk || platform || settings ||
               !values.empty();
    }
};

struct FilterAnswer {
    FilterReport reading;
    Report runs;  ///< That it would give.
};

/// How a framework and its adapter choose the tests that run. Each function throws Error for a bad value in
/// the question, and for inputs that have no tests of its framework.
class Model {
public:
    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    Model(Model&&) = delete;
    Model& operator=(Model&&) = delete;
    virtual ~Model() = default;

    /// Whether it can predict runs from this recording.
    [[nodiscard]] virtual bool applies_to(const Store& inputs) const = 0;

    /// A recorded run is derived again, unless the question changes anything. Other runs are predicted.
    [[nodiscard]] virtual Report replay(const Question& question) const = 0;

    /// With `own_language`, the text is in the framework's language and not the platform's.
    [[nodiscard]] virtual FilterAnswer read_filter(const std::string& text, bool own_language,
                                                   const Question& question) const = 0;

    /// A filter that runs exactly the tests, fixtures or methods of these names.
    [[nodiscard]] virtual FilterReport write_filter(const std::vector<std::string>& names,
                                                    const Question& question) const = 0;
};

}  // namespace testtape
