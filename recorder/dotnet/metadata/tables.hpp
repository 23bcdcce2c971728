#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "recorder/dotnet/metadata/bytes.hpp"

// The streams and tables of ECMA-335 II.22 and II.24.

namespace testtape::dotnet::metadata {

/// Those that are read. The values are the standard's.
enum class Table : std::uint8_t {
    type_ref = 0x01,
    type_def = 0x02,
    field = 0x04,
    method_def = 0x06,
    interface_impl = 0x09,
    member_ref = 0x0A,
    custom_attribute = 0x0C,
    type_spec = 0x1B,
    assembly = 0x20,
    assembly_ref = 0x23,
    nested_class = 0x29,
};

struct Row {
    Table table{};
    std::uint32_t number = 0;  ///< From 1; 0 is no row.
};

/// A view of the metadata, which must outlive it. Whatever lies out of bounds throws Error. Columns count
/// from 0.
class Tables {
public:
    explicit Tables(std::string_view metadata);

    [[nodiscard]] std::uint32_t rows(Table table) const;

    [[nodiscard]] std::uint32_t number(Row row, std::size_t column) const;
    [[nodiscard]] std::string_view text(Row row, std::size_t column) const;
    [[nodiscard]] Bytes blob(Row row, std::size_t column) const;
    [[nodiscard]] Row link(Row row, std::size_t column) const;  ///< For a column that is a coded index.

    /// A TypeDefOrRef in a signature.
    static Row type_in(Bytes& signature);

private:
    struct Layout {
        std::uint32_t rows = 0;
        std::array<std::uint8_t, 10> offsets{};  ///< Of each column, and then of the row's end.
        std::size_t width = 0;
        Bytes bytes;
    };

    void lay_out(Bytes stream);
    [[nodiscard]] std::size_t width_of(std::uint8_t column, std::uint32_t heap_sizes) const;

    std::array<Layout, 64> layouts_;
    Bytes strings_;
    Bytes blobs_;
};

}  // namespace testtape::dotnet::metadata
