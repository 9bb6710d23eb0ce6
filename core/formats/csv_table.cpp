#include "core/formats/csv_table.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>

namespace astarscope {
namespace {

std::vector<std::string> splitFields(std::string_view line, char separator)
{
    std::vector<std::string> fields(1);
    bool isQuoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i] == '"' && !(isQuoted && line.substr(i + 1).starts_with('"')))
            isQuoted = !isQuoted;
        else if (line[i] == separator && !isQuoted)
            fields.emplace_back();
        else
            fields.back() += line[line[i] == '"' ? ++i : i];
    }
    for (std::string& field : fields)
        field = std::string(trimmed(field));
    return fields;
}

std::string_view takeLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

} // namespace

std::vector<CsvRow> parseCsvTable(std::string_view text, std::string_view knownColumn)
{
    if (text.find('\0') != std::string_view::npos)
        throw InputError("it is not UTF-8 text; save it as CSV in UTF-8");
    if (text.starts_with("\xef\xbb\xbf"))
        text.remove_prefix(3);

    int line = 0;
    std::vector<std::string> names;
    char separator = 0;
    while (separator == 0) {
        if (text.empty())
            throw InputError(concat("it has no header with the column ", knownColumn));
        const std::string header = lowerCase(takeLine(text));
        ++line;
        for (const char candidate : {',', ';', '\t'}) {
            std::vector<std::string> fields = splitFields(header, candidate);
            if (std::find(fields.begin(), fields.end(), knownColumn) != fields.end() &&
                fields.size() > names.size()) {
                names = std::move(fields);
                separator = candidate;
            }
        }
    }

    std::vector<CsvRow> rows;
    while (!text.empty()) {
        const std::vector<std::string> fields = splitFields(takeLine(text), separator);
        CsvRow row{++line};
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
