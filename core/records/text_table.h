#pragma once

#include "core/base/enum_names.h"

#include <string>
#include <vector>

// Tables in which a user's text stays text, whatever reads them.

namespace astarscope {

/// The first row is the header. The first column holds names, and the others figures.
using TextTable = std::vector<std::vector<std::string>>;

enum class TableFormat : std::uint8_t { Text, Markdown, Latex };

constexpr Names<3> enumNames(TableFormat)
{
    return {"text", "markdown", "latex"};
}

/// LaTeX's needs the booktabs package.
std::string written(const TextTable& table, TableFormat format);

/// A field that no spreadsheet takes for a formula.
std::string csvField(std::string_view text);

} // namespace astarscope
