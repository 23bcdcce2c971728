#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/error.hpp"

namespace testtape {

/// A TOML file that users write. Whatever is wrong with it, or with a value in it, is an Error that names the
/// file and the line.
class TomlFile {
public:
    explicit TomlFile(const std::filesystem::path& file);

    [[nodiscard]] const toml::table& root() const { return root_; }

    [[nodiscard]] Error wrong(const toml::node& node, std::string_view what) const;

    [[nodiscard]] const toml::table& table(const toml::node& node) const;
    [[nodiscard]] bool flag(const toml::node& node) const;
    [[nodiscard]] std::string text(const toml::node& node) const;
    [[nodiscard]] std::vector<std::string> texts(const toml::node& node) const;

private:
    std::string name_;
    toml::table root_;
};

}  // namespace testtape
