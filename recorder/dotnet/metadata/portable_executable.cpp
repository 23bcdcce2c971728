#include "recorder/dotnet/metadata/portable_executable.hpp"

#include "recorder/dotnet/metadata/bytes.hpp"

namespace testtape::dotnet::metadata {
namespace {

struct PeHeaders {
    std::uint32_t section_count = 0;
    Bytes sections;
    std::uint32_t cli_address = 0;
};

PeHeaders pe_headers_of(std::string_view file) {
    constexpr std::uint32_t magic_of_64_bits = 0x20B;
    constexpr std::uint64_t cli_directory = 14;
    if (!file.starts_with("MZ")) throw Error("it has no PE header");
    const Bytes whole(file, "the PE header");
    const Bytes header = whole.after(whole.after(0x3C).number(4));
    if (header.after(0).number(4) != 0x4550) throw Error("it has no PE header");
    const Bytes optional = header.after(24);
    Bytes directories = optional.after(optional.after(0).number(2) == magic_of_64_bits ? 108 : 92);
    const bool has_cli = directories.number(4) > cli_directory;
    return {header.after(6).number(2), optional.after(header.after(20).number(2)),
            has_cli ? directories.after(cli_directory * 8).number(4) : 0};
}

std::uint64_t offset_in_file(const PeHeaders& headers, std::uint32_t address) {
    for (std::uint64_t i = 0; i < headers.section_count; ++i) {
        Bytes section = headers.sections.after((i * 40) + 12);
        const std::uint32_t start = section.number(4);
        const std::uint32_t size = section.number(4);
        const std::uint64_t offset = section.number(4);
        if (address >= start && address - start < size) return offset + (address - start);
    }
    throw Error("its metadata is in no section");
}

}  // namespace

std::string_view metadata_in(std::string_view file) {
    const PeHeaders headers = pe_headers_of(file);
    if (headers.cli_address == 0) throw Error("it is a native file");
    Bytes cli = Bytes(file, "the CLI header").after(offset_in_file(headers, headers.cli_address) + 8);
    const std::uint64_t offset = offset_in_file(headers, cli.number(4));
    return Bytes(file, "the metadata").after(offset).take(cli.number(4));
}

}  // namespace testtape::dotnet::metadata
