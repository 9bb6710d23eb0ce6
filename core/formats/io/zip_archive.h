#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip; // NOLINT(readability-identifier-naming): libzip's archive.

namespace astarscope {

/// A ZIP archive in memory, whose bytes must outlive this. Damage throws InputError.
class ZipReader {
public:
    struct Member {
        std::string name;
        std::uint64_t size = 0; ///< Inflated, as the archive states it.
        std::uint64_t index = 0;
    };

    explicit ZipReader(std::string_view bytes);

    std::vector<Member> members() const;

    /// Inflates no more than `bytes` of it.
    std::string readStart(const Member& member, std::size_t bytes) const;

    /// Refuses a member of more than `mostBytes` before it inflates any.
    std::string read(const Member& member, std::uint64_t mostBytes) const;

private:
    std::shared_ptr<::zip> m_archive;
};

bool isZip(std::string_view bytes);

/// The contents of the members that `isWanted` names. Throws InputError for a damaged archive, and for
/// members that come to more than `mostBytes`, before it inflates them.
std::map<std::string, std::string> unzip(std::string_view bytes, std::uint64_t mostBytes,
                                         const std::function<bool(const std::string&)>& isWanted);

/// The same members always give the same bytes.
std::string zip(const std::map<std::string, std::string_view>& members, std::string_view comment = {});

} // namespace astarscope
