#include "core/formats/io/zip_archive.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <zip.h>

#include <algorithm>

namespace astarscope {
namespace {

template <class T, auto Release>
using Handle = std::unique_ptr<T, decltype([](T* handle) { Release(handle); })>;

using Source = Handle<zip_source_t, zip_source_free>;
using Archive = Handle<zip_t, zip_discard>;
using OpenMember = Handle<zip_file_t, zip_fclose>;

/// `bytes` must outlive the source.
Source sourceOver(std::string_view bytes)
{
    Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr));
    if (!source)
        throw std::bad_alloc();
    return source;
}

Archive openArchive(const Source& source, int flags)
{
    Archive archive(zip_open_from_source(source.get(), flags, nullptr));
    if (!archive)
        throw InputError("the archive is cut off, or is not a ZIP archive");
    zip_source_keep(source.get()); // The archive has taken over one reference.
    return archive;
}

[[noreturn]] void failAsTooLarge(std::uint64_t mostBytes)
{
    throw InputError(
        concat("it inflates past the limit of ", formatBytes(static_cast<std::int64_t>(mostBytes))));
}

[[noreturn]] void failAsDamaged(const ZipReader::Member& member)
{
    throw InputError(concat(member.name, " is damaged: it does not match its stated size or checksum"));
}

void require(bool succeeded)
{
    if (!succeeded)
        throw FileError("cannot build the archive in memory");
}

} // namespace

ZipReader::ZipReader(std::string_view bytes) : m_archive(openArchive(sourceOver(bytes), ZIP_RDONLY)) {}

std::vector<ZipReader::Member> ZipReader::members() const
{
    zip_t* const archive = m_archive.get();
    std::vector<Member> members;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive, index, 0, &entry) != 0)
            throw InputError(zip_strerror(archive));
        members.push_back({entry.name, entry.size, entry.index});
    }
    return members;
}

std::string ZipReader::readStart(const Member& member, std::size_t bytes) const
{
    const OpenMember file(zip_fopen_index(m_archive.get(), member.index, 0));
    if (!file)
        throw InputError(concat("cannot open ", member.name, ": ", zip_strerror(m_archive.get())));
    // In pieces, so that a size that was overstated costs no memory.
    constexpr std::size_t pieceBytes = 1 << 20;
    std::string content;
    content.reserve(bytes);
    while (content.size() < bytes) {
        const std::size_t start = content.size();
        content.resize(std::min(start + pieceBytes, bytes));
        const zip_int64_t count = zip_fread(file.get(), &content[start], content.size() - start);
        if (count < 0)
            failAsDamaged(member);
        content.resize(start + count);
        if (count == 0)
            break;
    }
    return content;
}

std::string ZipReader::read(const Member& member, std::uint64_t mostBytes) const
{
    if (member.size > mostBytes)
        failAsTooLarge(mostBytes);
    // Asking for one byte more makes libzip check the checksum, and shows a size that was understated.
    std::string content = readStart(member, member.size + 1);
    if (content.size() != member.size)
        failAsDamaged(member);
    return content;
}

bool isZip(std::string_view bytes)
{
    return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
}

std::map<std::string, std::string> unzip(std::string_view bytes, std::uint64_t mostBytes,
                                         const std::function<bool(const std::string&)>& isWanted)
{
    const ZipReader archive(bytes);
    std::vector<ZipReader::Member> wanted = archive.members();
    std::erase_if(wanted, [&](const ZipReader::Member& member) { return !isWanted(member.name); });
    std::uint64_t room = mostBytes;
    for (const ZipReader::Member& member : wanted) {
        if (member.size > room)
            failAsTooLarge(mostBytes);
        room -= member.size;
    }
    std::map<std::string, std::string> contents;
    for (const ZipReader::Member& member : wanted)
        contents[member.name] = archive.read(member, mostBytes);
    return contents;
}

std::string zip(const std::map<std::string, std::string_view>& members, std::string_view comment)
{
    const Source output = sourceOver({});
    Archive archive = openArchive(output, ZIP_TRUNCATE);
    for (const auto& [name, content] : members) {
        const Source member = sourceOver(content);
        const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), member.get(), 0);
        require(index >= 0);
        zip_source_keep(member.get());
        constexpr int fastest = 1;
        constexpr int firstOfJanuary1980 = 1 << 5 | 1;
        require(zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, fastest) == 0);
        require(zip_file_set_dostime(archive.get(), index, 0, firstOfJanuary1980, 0) == 0);
    }
    require(zip_set_archive_comment(archive.get(), comment.data(),
                                    static_cast<zip_uint16_t>(comment.size())) == 0);
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release(); // Closing has freed it.

    zip_stat_t status;
    require(zip_source_stat(output.get(), &status) == 0 && zip_source_open(output.get()) == 0);
    std::string bytes(status.size, '\0');
    require(zip_source_read(output.get(), bytes.data(), bytes.size()) ==
            static_cast<zip_int64_t>(bytes.size()));
    return bytes;
}

} // namespace astarscope
