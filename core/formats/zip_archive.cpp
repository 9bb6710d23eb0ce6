#include "core/formats/zip_archive.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <zip.h>

#include <memory>

namespace astarscope {
namespace {

template <class T, auto Release>
using Handle = std::unique_ptr<T, decltype([](T* handle) { Release(handle); })>;

using Source = Handle<zip_source_t, zip_source_free>;
using Archive = Handle<zip_t, zip_discard>;
using Member = Handle<zip_file_t, zip_fclose>;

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

std::string readMember(zip_t* archive, const zip_stat_t& entry)
{
    // Asking for one byte more makes libzip check the checksum, and shows a size that was understated.
    std::string content(entry.size + 1, '\0');
    const Member member(zip_fopen_index(archive, entry.index, 0));
    if (!member)
        throw InputError(concat("cannot open ", entry.name, ": ", zip_strerror(archive)));
    if (zip_fread(member.get(), content.data(), content.size()) != static_cast<zip_int64_t>(entry.size) ||
        zip_fread(member.get(), &content.back(), 1) != 0)
        throw InputError(concat(entry.name, " is damaged: it does not match its stated size or checksum"));
    content.pop_back();
    return content;
}

void require(bool succeeded)
{
    if (!succeeded)
        throw FileError("cannot build the archive in memory");
}

} // namespace

std::map<std::string, std::string> unzip(std::string_view bytes, std::uint64_t mostBytes,
                                         const std::function<bool(const std::string&)>& isWanted)
{
    const Source source = sourceOver(bytes);
    const Archive archive = openArchive(source, ZIP_RDONLY);
    std::map<std::string, std::string> members;
    std::uint64_t room = mostBytes;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive.get(), index, 0, &entry) != 0)
            throw InputError(zip_strerror(archive.get()));
        if (!isWanted(entry.name))
            continue;
        if (entry.size > room)
            throw InputError(
                concat("it inflates past the limit of ", formatBytes(static_cast<std::int64_t>(mostBytes))));
        room -= entry.size;
        members[entry.name] = readMember(archive.get(), entry);
    }
    return members;
}

std::string zip(const std::map<std::string, std::string_view>& members)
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
