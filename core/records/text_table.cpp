#include "core/records/text_table.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <utility>

namespace astarscope {
namespace {

std::string escaped(char letter, TableFormat format)
{
    const auto isAmong = [&](std::string_view letters) {
        return letters.find(letter) != std::string_view::npos;
    };
    static const std::map<char, std::string> inLatex{{'\\', "\\textbackslash{}"},
                                                     {'~', "\\textasciitilde{}"},
                                                     {'^', "\\textasciicircum{}"},
                                                     {'<', "\\textless{}"},
                                                     {'>', "\\textgreater{}"},
                                                     {'|', "\\textbar{}"},
                                                     {'[', "{[}"},
                                                     {'*', "{*}"}};
    if (isAmong("\n\r\t"))
        return " ";
    if (format == TableFormat::Latex && inLatex.contains(letter))
        return inLatex.at(letter);
    const bool isSpecial = format == TableFormat::Latex
                               ? isAmong("&%$#_{}")
                               : format == TableFormat::Markdown && isAmong("\\|*_`[]<>&~$");
    return (isSpecial ? "\\" : "") + std::string(1, letter);
}

/// The bytes that go on a UTF-8 character take no column.
std::size_t widthOf(const std::string& text)
{
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// With its cells escaped, and padded so that the source lines up too.
TextTable laidOut(TextTable table, TableFormat format)
{
    for (std::size_t column = 0; column < table.front().size(); ++column) {
        std::size_t width = 0;
        for (std::vector<std::string>& row : table) {
            for (const char letter : std::exchange(row[column], {}))
                row[column] += escaped(letter, format);
            width = std::max(width, widthOf(row[column]));
        }
        for (std::vector<std::string>& row : table)
            row[column].insert(column == 0 ? row[column].size() : 0, width - widthOf(row[column]), ' ');
    }
    return table;
}

} // namespace

std::string written(const TextTable& table, TableFormat format)
{
    const TextTable cells = laidOut(table, format);
    const std::size_t figures = table.front().size() - 1;
    std::vector<std::string> lines;
    for (const std::vector<std::string>& row : cells) {
        lines.push_back(format == TableFormat::Text       ? joined(row, "  ")
                        : format == TableFormat::Markdown ? concat("| ", joined(row, " | "), " |")
                                                          : joined(row, " & ") + " \\\\");
    }
    if (format == TableFormat::Markdown)
        lines.insert(lines.begin() + 1,
                     concat("|---|", joined(std::vector<std::string>(figures, "---:"), "|"), "|"));
    if (format == TableFormat::Latex) {
        lines.insert(lines.begin() + 1, "\\midrule");
        lines.insert(lines.begin(), concat("\\begin{tabular}{l", std::string(figures, 'r'), "}\n\\toprule"));
        lines.emplace_back("\\bottomrule\n\\end{tabular}");
    }
    return joined(lines, "\n") + '\n';
}

std::string csvField(std::string_view text)
{
    const bool couldBeFormula =
        text.find_first_of("=+-@\t\r") == text.find_first_not_of(' ') && !trimmed(text).empty();
    std::string field = couldBeFormula ? "\"'" : "\"";
    for (const char letter : text)
        field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

} // namespace astarscope
