#include "core/formats/npz.h"

#include "core/base/text.h"
#include "core/formats/input_file.h"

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
        throw InputError("this is not a ZIP archive, as .npz files are, or it is cut off");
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

NpzArrays decodeNpz(std::string_view bytes)
{
    const Source source = sourceOver(bytes);
    const Archive archive = openArchive(source, ZIP_RDONLY);
    NpzArrays arrays;
    std::uint64_t room = mostNpyBytes;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive.get(), index, 0, &entry) != 0)
            throw InputError(zip_strerror(archive.get()));
        const std::string name = entry.name;
        if (!name.ends_with(".npy"))
            continue;
        if (entry.size > room)
            throw InputError(concat("its arrays inflate past the limit of ", formatBytes(mostNpyBytes)));
        room -= entry.size;
        arrays.emplace(name.substr(0, name.size() - 4), NpyArray(readMember(archive.get(), entry)));
    }
    return arrays;
}

void require(bool succeeded)
{
    if (!succeeded)
        throw FileError("cannot build the .npz archive in memory");
}

} // namespace

NpzArrays readNpz(const std::filesystem::path& path)
{
    return namingFile(path, [&] { return decodeNpz(readFile(path, mostNpyBytes)); });
}

std::string encodeNpz(const NpzArrays& arrays)
{
    const Source output = sourceOver({});
    Archive archive = openArchive(output, ZIP_TRUNCATE);
    for (const auto& [name, array] : arrays) {
        const Source member = sourceOver(array.content());
        const zip_int64_t index = zip_file_add(archive.get(), (name + ".npy").c_str(), member.get(), 0);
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
