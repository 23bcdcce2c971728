#include "recorder/dotnet/metadata/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace testtape::dotnet::metadata {
namespace {

/// The kind of a column. A value below 64 is an index into the table of that number.
enum ColumnKind : std::uint8_t {
    unused_tag = 63,
    type_def_or_ref,
    has_constant,
    has_attribute,
    has_marshal,
    has_security,
    member_parent,
    has_semantics,
    method_def_or_ref,
    member_forwarded,
    implementation,
    attribute_type,
    resolution_scope,
    type_or_method_def,
    u16,
    u32,
    str,
    guid,
    bin,
};

using Kinds = std::vector<std::uint8_t>;

/// The tables that a coded index can point into, in the order of their tags.
const Kinds& targets_of(std::uint8_t coded) {
    static const std::vector<Kinds> targets = {
        {0x02, 0x01, 0x1B},
        {0x04, 0x08, 0x17},
        {0x06, 0x04, 0x01, 0x02, 0x08, 0x09, 0x0A, 0x00, 0x0E, 0x17, 0x14,
         0x11, 0x1A, 0x1B, 0x20, 0x23, 0x26, 0x27, 0x28, 0x2A, 0x2C, 0x2B},
        {0x04, 0x08},
        {0x02, 0x06, 0x20},
        {0x02, 0x01, 0x1A, 0x06, 0x1B},
        {0x14, 0x17},
        {0x06, 0x0A},
        {0x04, 0x06},
        {0x26, 0x23, 0x27},
        {unused_tag, unused_tag, 0x06, 0x0A, unused_tag},
        {0x00, 0x1A, 0x23, 0x01},
        {0x02, 0x06},
    };
    return targets.at(std::size_t{coded} - type_def_or_ref);
}

/// Of each table up to the last that is read: one is found only by the sizes of all before it.
const std::vector<Kinds>& table_columns() {
    static const std::vector<Kinds> columns = {
        {u16, str, guid, guid, guid},                   // Module
        {resolution_scope, str, str},                   // TypeRef
        {u32, str, str, type_def_or_ref, 0x04, 0x06},   // TypeDef
        {0x04},                                         // FieldPtr
        {u16, str, bin},                                // Field
        {0x06},                                         // MethodPtr
        {u32, u16, u16, str, bin, 0x08},                // MethodDef
        {0x08},                                         // ParamPtr
        {u16, u16, str},                                // Param
        {0x02, type_def_or_ref},                        // InterfaceImpl
        {member_parent, str, bin},                      // MemberRef
        {u16, has_constant, bin},                       // Constant
        {has_attribute, attribute_type, bin},           // CustomAttribute
        {has_marshal, bin},                             // FieldMarshal
        {u16, has_security, bin},                       // DeclSecurity
        {u16, u32, 0x02},                               // ClassLayout
        {u32, 0x04},                                    // FieldLayout
        {bin},                                          // StandAloneSig
        {0x02, 0x14},                                   // EventMap
        {0x14},                                         // EventPtr
        {u16, str, type_def_or_ref},                    // Event
        {0x02, 0x17},                                   // PropertyMap
        {0x17},                                         // PropertyPtr
        {u16, str, bin},                                // Property
        {u16, 0x06, has_semantics},                     // MethodSemantics
        {0x02, method_def_or_ref, method_def_or_ref},   // MethodImpl
        {str},                                          // ModuleRef
        {bin},                                          // TypeSpec
        {u16, member_forwarded, str, 0x1A},             // ImplMap
        {u32, 0x04},                                    // FieldRVA
        {u32, u32},                                     // EncLog
        {u32},                                          // EncMap
        {u32, u16, u16, u16, u16, u32, bin, str, str},  // Assembly
        {u32},                                          // AssemblyProcessor
        {u32, u32, u32},                                // AssemblyOS
        {u16, u16, u16, u16, u32, bin, str, str, bin},  // AssemblyRef
        {u32, 0x23},                                    // AssemblyRefProcessor
        {u32, u32, u32, 0x23},                          // AssemblyRefOS
        {u32, str, bin},                                // File
        {u32, u32, str, str, implementation},           // ExportedType
        {u32, u32, str, implementation},                // ManifestResource
        {0x02, 0x02},                                   // NestedClass
    };
    return columns;
}

unsigned tag_bits(const Kinds& targets) {
    unsigned bits = 1;
    while ((std::size_t{1} << bits) < targets.size()) ++bits;
    return bits;
}

Row decoded_index(std::uint8_t coded, std::uint32_t value) {
    const Kinds& targets = targets_of(coded);
    const unsigned bits = tag_bits(targets);
    const std::uint32_t tag = value & ((1U << bits) - 1);
    if (tag >= targets.size() || targets[tag] == unused_tag) throw Error("an index points into no table");
    return {static_cast<Table>(targets[tag]), value >> bits};
}

}  // namespace

Tables::Tables(std::string_view metadata) {
    const Bytes whole(metadata, "the list of streams");
    Bytes root = whole;
    if (root.take(12).substr(0, 4) != "BSJB") throw Error("its metadata has no signature");
    root.take(std::uint64_t{root.number(4)} + 2);
    Bytes tables;
    for (std::uint32_t streams = root.number(2); streams > 0; --streams) {
        Bytes start = whole.after(root.number(4));
        const std::string_view bytes = start.take(root.number(4));
        const std::string_view name = root.terminated();
        root.take(3 - (name.size() % 4));
        if (name == "#~" || name == "#-") tables = {bytes, "the stream of tables"};
        if (name == "#Strings") strings_ = {bytes, "the heap of strings"};
        if (name == "#Blob") blobs_ = {bytes, "the heap of blobs"};
    }
    lay_out(tables);
}

void Tables::lay_out(Bytes stream) {
    constexpr std::uint32_t has_extra_data = 0x40;
    const std::uint32_t heap_sizes = stream.after(6).number(1);
    const std::uint64_t present = stream.after(8).number(4) | std::uint64_t{stream.after(12).number(4)}
                                                                  << 32U;
    stream.take(24);
    for (std::size_t table = 0; table < layouts_.size(); ++table) {
        if ((present >> table & 1U) != 0) layouts_[table].rows = stream.number(4);
    }
    if ((heap_sizes & has_extra_data) != 0) stream.take(4);
    if (layouts_[0x03].rows != 0 || layouts_[0x05].rows != 0) {
        throw Error("its members are listed indirectly, as for Edit and Continue");
    }
    for (std::size_t table = 0; table < table_columns().size(); ++table) {
        Layout& layout = layouts_[table];
        std::size_t next = 1;
        for (const std::uint8_t column : table_columns()[table]) {
            layout.width += width_of(column, heap_sizes);
            layout.offsets[next++] = static_cast<std::uint8_t>(layout.width);
        }
        layout.bytes = {stream.take(std::uint64_t{layout.rows} * layout.width), "a table"};
    }
}

std::size_t Tables::width_of(std::uint8_t column, std::uint32_t heap_sizes) const {
    if (column == u16 || column == u32) return column == u16 ? 2 : 4;
    if (column >= str) return (heap_sizes >> (column - str) & 1U) != 0 ? 4 : 2;
    if (column < unused_tag) return layouts_[column].rows > 0xFFFF ? 4 : 2;
    const Kinds& targets = targets_of(column);
    const auto is_large = [&](std::uint8_t table) {
        return layouts_[table].rows > 0xFFFFU >> tag_bits(targets);
    };
    return std::ranges::any_of(targets, is_large) ? 4 : 2;
}

std::uint32_t Tables::rows(Table table) const { return layouts_[static_cast<std::size_t>(table)].rows; }

std::uint32_t Tables::number(Row row, std::size_t column) const {
    const auto table = static_cast<std::size_t>(row.table);
    const Layout& layout = layouts_[table];
    if (row.number == 0 || row.number > layout.rows) {
        throw Error(fmt::format("table 0x{:02X} has no row {}", table, row.number));
    }
    const std::size_t start = layout.offsets[column];
    return layout.bytes.after(((row.number - 1) * layout.width) + start)
        .number(layout.offsets[column + 1] - start);
}

std::string_view Tables::text(Row row, std::size_t column) const {
    return strings_.after(number(row, column)).terminated();
}

Bytes Tables::blob(Row row, std::size_t column) const {
    Bytes start = blobs_.after(number(row, column));
    return {start.take(start.compressed()), "a blob"};
}

Row Tables::link(Row row, std::size_t column) const {
    return decoded_index(table_columns()[static_cast<std::size_t>(row.table)][column], number(row, column));
}

Row Tables::type_in(Bytes& signature) { return decoded_index(type_def_or_ref, signature.compressed()); }

}  // namespace testtape::dotnet::metadata
