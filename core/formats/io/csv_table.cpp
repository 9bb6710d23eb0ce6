#include "core/formats/io/csv_table.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/text_file.h"

#include <algorithm>

namespace astarscope {
namespace {

using Fields = std::vector<std::string>;

/// Removes the quoted part from the start of `rest`, and returns what it holds. None if it is never closed.
std::optional<std::string> takeQuoted(std::string_view& rest)
{
    std::string text;
    while (true) {
        const std::size_t close = rest.find('"', 1);
        if (close == std::string_view::npos)
            return std::nullopt;
        text += rest.substr(1, close - 1);
        rest.remove_prefix(close + 1);
        if (!rest.starts_with('"'))
            return text;
        text += '"';
    }
}

/// Removes a row from `rest`. A quote counts only at a field's start, and may hold line breaks. None if one
/// is left open.
std::optional<Fields> takeRow(std::string_view& rest, char separator)
{
    const std::string ends{separator, '\n'};
    const std::string_view blanks = separator == '\t' ? " " : " \t";
    Fields fields;
    for (bool hasMore = true; hasMore;) {
        rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
        const bool isQuoted = rest.starts_with('"');
        const std::optional<std::string> quoted = isQuoted ? takeQuoted(rest) : std::string();
        const std::string_view bare = rest.substr(0, rest.find_first_of(ends));
        // Past a line break, a quote that is followed by more is likelier to open a field of another row.
        if (!quoted || (quoted->find('\n') != std::string::npos && !trimmed(bare).empty()))
            return std::nullopt;
        fields.emplace_back(trimmed(*quoted + std::string(bare)));
        hasMore = rest.substr(bare.size()).starts_with(separator);
        rest.remove_prefix(std::min(bare.size() + 1, rest.size()));
    }
    return fields;
}

/// The one that gives most columns, if any makes a header of the line.
std::optional<char> separatorOf(std::string_view line, std::string_view knownColumn)
{
    std::string header = lowerCase(line);
    if (std::ranges::count(header, '"') % 2 != 0) // Its last name goes on in the next line.
        header += '"';
    std::optional<char> separator;
    std::size_t mostColumns = 0;
    for (const char candidate : {',', ';', '\t'}) {
        std::string_view rest = header;
        const Fields names = takeRow(rest, candidate).value_or(Fields());
        if (std::ranges::find(names, knownColumn) != names.end() && names.size() > mostColumns) {
            mostColumns = names.size();
            separator = candidate;
        }
    }
    return separator;
}

} // namespace

std::vector<CsvRow> parseCsvTable(std::string bytes, std::string_view knownColumn)
{
    const std::string text = decodeText(std::move(bytes));
    Lines lines(text);
    std::string_view rest;
    std::optional<char> separator;
    while (!separator) {
        const auto line = lines.next();
        if (!line)
            throw InputError(concat("it has no header with the column ", knownColumn));
        separator = separatorOf(*line, knownColumn);
        rest = std::string_view(text).substr(line->data() - text.data());
    }

    std::int64_t line = lines.number();
    const auto nextFields = [&] {
        const std::string_view before = rest;
        std::optional<Fields> fields = takeRow(rest, *separator);
        if (!fields)
            throw InputError(concat("line ", line, " opens a quote and does not close it"));
        line += std::ranges::count(before.substr(0, before.size() - rest.size()), '\n');
        return std::move(*fields);
    };
    Fields names = nextFields();
    std::ranges::transform(names, names.begin(), lowerCase);

    std::vector<CsvRow> rows;
    while (!rest.empty()) {
        CsvRow row{line};
        const Fields fields = nextFields();
        for (std::size_t column = 0; column < std::min(fields.size(), names.size()); ++column) {
            if (!fields[column].empty())
                row.fields[names[column]] = fields[column];
        }
        if (!row.fields.empty())
            rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace astarscope
