#include "core/formats/io/csv_table.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/text_file.h"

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

} // namespace

std::vector<CsvRow> parseCsvTable(std::string bytes, std::string_view knownColumn)
{
    const std::string text = decodeText(std::move(bytes));
    Lines lines(text);
    std::vector<std::string> names;
    char separator = 0;
    while (separator == 0) {
        const auto line = lines.next();
        if (!line)
            throw InputError(concat("it has no header with the column ", knownColumn));
        const std::string header = lowerCase(*line);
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
    while (const auto line = lines.next()) {
        const std::vector<std::string> fields = splitFields(*line, separator);
        CsvRow row{lines.number()};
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
