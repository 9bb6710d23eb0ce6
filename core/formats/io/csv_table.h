#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace astarscope {

struct CsvRow {
    std::int64_t line = 0;
    std::map<std::string, std::string> fields; ///< By the header's names, in lower case.
};

/// The rows under the first line that has a column named `knownColumn`, without the empty ones. Fields may be
/// quoted, even over several lines, and separated by commas, semicolons or tabs. Throws InputError.
std::vector<CsvRow> parseCsvTable(std::string bytes, std::string_view knownColumn);

} // namespace astarscope
