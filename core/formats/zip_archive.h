#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace astarscope {

/// The contents of the members that `isWanted` names. Throws InputError for a damaged archive, and for
/// members that come to more than `mostBytes`, before it inflates them.
std::map<std::string, std::string> unzip(std::string_view bytes, std::uint64_t mostBytes,
                                         const std::function<bool(const std::string&)>& isWanted);

/// The same members always give the same bytes.
std::string zip(const std::map<std::string, std::string_view>& members);

} // namespace astarscope
