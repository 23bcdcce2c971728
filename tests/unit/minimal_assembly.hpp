#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace testtape::testing {

/// The least that the metadata reader takes for
///
///     namespace N { [Xunit.Collection("Db")] class C { [Xunit.Fact(Explicit = true)] void M(); } }
inline std::string minimal_assembly() {
    using namespace std::string_literals;
    const auto packed = [](unsigned width, std::initializer_list<std::size_t> numbers) {
        std::string bytes;
        for (const std::size_t number : numbers) {
            for (unsigned i = 0; i < width; ++i) bytes += static_cast<char>(number >> (8 * i));
        }
        return bytes;
    };
    std::string strings(1, '\0');
    std::string blobs(1, '\0');
    const auto text = [&](const std::string& value) {
        strings += value + '\0';
        return strings.size() - value.size() - 1;
    };
    const auto blob = [&](const std::string& value) {
        blobs += static_cast<char>(value.size()) + value;
        return blobs.size() - value.size() - 1;
    };

    // TypeRef, TypeDef, MethodDef, MemberRef, CustomAttribute and AssemblyRef, in that order.
    std::string tables = packed(4, {0, 2, 0x1446, 0x8, 0, 0, 2, 1, 1, 2, 2, 1});
    tables +=
        packed(2, {6, text("CollectionAttribute"), text("Xunit"), 6, text("FactAttribute"), text("Xunit")});
    tables += packed(2, {0, 0, text("C"), text("N"), 0, 1, 1});
    tables += packed(2, {0, 0, 0, 0, text("M"), 0, 1});
    tables += packed(2, {9, text(".ctor"), blob("\x20\1\1\x0E"), 17, text(".ctor"), blob("\x20\0\1"s)});
    tables += packed(2, {32, 19, blob("\1\0\1\0\x54\2\10Explicit\1"s), 35, 11, blob("\1\0\2Db\0\0"s)});
    tables += packed(2, {0, 0, 0, 0, 0, 0, 0, text("xunit.v3.core"), 0, 0});

    constexpr std::size_t root_size = 68;
    std::string metadata = "BSJB" + packed(4, {0, 0, 0}) + packed(2, {0, 3});
    metadata += packed(4, {root_size, tables.size()}) + "#~\0\0"s;
    metadata += packed(4, {root_size + tables.size(), strings.size()}) + "#Strings\0\0\0\0"s;
    metadata += packed(4, {root_size + tables.size() + strings.size(), blobs.size()}) + "#Blob\0\0\0"s;
    metadata += tables + strings + blobs;

    std::string file(0x200, '\0');
    const auto place = [&](std::size_t offset, const std::string& bytes) {
        file.replace(offset, bytes.size(), bytes);
    };
    place(0, "MZ");
    place(0x3C, packed(4, {0x40, 0x4550, 0x10000, 0, 0, 0, 224, 0x10B}));
    place(0x58 + 92, packed(4, {16}));
    place(0x58 + 96 + (14 * 8), packed(4, {0x2000, 16}));
    place(0x58 + 224 + 12, packed(4, {0x2000, 16 + metadata.size(), 0x200}));
    return file + packed(4, {16, 0, 0x2010, metadata.size()}) + metadata;
}

}  // namespace testtape::testing
