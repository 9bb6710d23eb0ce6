#include "core/formats/io/zip_archive.h"
#include "core/formats/model_file.h"
#include "tests/fuzz/harness.h"

namespace astarscope::fuzz {

void tryInput(std::string_view bytes)
{
    allowingRefusal([&] { decodeModel(bytes); });
    // A bare pickle is packed here, since inside an archive a checksum would stop every mutation.
    if (bytes.starts_with("\x80\x02")) {
        const std::string values(256, '\0');
        allowingRefusal([&] { decodeModel(zip({{"archive/data.pkl", bytes}, {"archive/data/0", values}})); });
        return;
    }
    // Likewise a bare safetensors header gets its length, and zeros for values.
    std::string file(bytes);
    if (const std::uint64_t length = bytes.size(); bytes.starts_with('{'))
        file.insert(0, reinterpret_cast<const char*>(&length), sizeof length).append(4096, '\0');
    allowingRefusal([&] { decodeModel(file); });
    allowingRefusal([&] { readCheckpoint(scratchFile("input.safetensors", file)); });
}

} // namespace astarscope::fuzz
