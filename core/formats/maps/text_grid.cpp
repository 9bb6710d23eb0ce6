#include "core/formats/maps/text_grid.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/formats/maps/map_stack.h"
#include "core/settings/setting.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace astarscope {
namespace {

/// Besides these, a separator is the character itself.
constexpr char byBlanks = ' ';
constexpr char byDigits = '\0';

/// A spreadsheet's error, such as #N/A, is no comment.
std::string_view withoutComment(std::string_view line)
{
    const std::size_t mark = std::min(line.find('#'), line.size());
    const bool isError =
        mark + 2 < line.size() &&
        line.substr(mark + 1, 2).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/") == std::string_view::npos;
    return isError ? line : line.substr(0, mark);
}

/// The fields of one line, without the empty ones at its end and without a comment.
class Fields {
public:
    Fields(std::string_view line, char separator) : m_rest(withoutComment(line)), m_separator(separator)
    {
        const std::string filler{' ', '\t', '"', separator};
        m_rest = trimmed(m_rest.substr(0, m_rest.find_last_not_of(filler) + 1));
    }

    bool atEnd() const { return m_rest.empty(); }

    std::string_view take()
    {
        if (m_separator == byBlanks)
            return unquoted(takeWord(m_rest));
        std::size_t length = 1;
        if (m_separator != byDigits)
            length = m_rest.find(m_separator, m_rest.starts_with('"') ? m_rest.find('"', 1) : 0);
        const std::string_view field = m_rest.substr(0, length);
        m_rest.remove_prefix(std::min(field.size() + (m_separator == byDigits ? 0 : 1), m_rest.size()));
        return unquoted(field);
    }

private:
    static std::string_view unquoted(std::string_view field)
    {
        const auto isFiller = [](char letter) { return letter == ' ' || letter == '\t' || letter == '"'; };
        while (!field.empty() && isFiller(field.front()))
            field.remove_prefix(1);
        while (!field.empty() && isFiller(field.back()))
            field.remove_suffix(1);
        return field;
    }

    std::string_view m_rest;
    char m_separator;
};

std::optional<double> valueOf(std::string_view field)
{
    if (field.size() == 1 && field.front() >= '0' && field.front() <= '9')
        return field.front() - '0';
    if (const auto number = parseNumber(field))
        return number;
    std::string spelling = lowerCase(field);
    if (spelling == "true" || spelling == "false")
        return spelling == "true" ? 1 : 0;
    std::ranges::replace(spelling, ',', '.');
    return parseNumber(spelling);
}

/// What a line near the top is made of.
struct LineSurvey {
    std::int64_t fields = 0;
    std::int64_t numbers = 0;
    bool startsEmpty = false;
    bool countsFromZero = true; ///< 0, 1, 2 and so on, as pandas labels columns.

    LineSurvey(std::string_view line, char separator)
    {
        for (Fields row(line, separator); !row.atEnd() && fields <= maxMapCells; ++fields) {
            const std::string_view field = row.take();
            const auto value = valueOf(field);
            startsEmpty |= fields == 0 && field.empty();
            if (fields > 0 || !startsEmpty)
                countsFromZero &= value == numbers;
            numbers += value ? 1 : 0;
        }
    }

    bool isRow() const { return 2 * numbers > fields; }
};

/// What separates the values of a row. Unless that is a comma, a comma is a decimal mark.
char separatorOf(std::string_view line)
{
    line = trimmed(withoutComment(line.substr(0, 4096)));
    for (const char separator : {';', '|'}) {
        if (line.find(separator) != std::string_view::npos)
            return separator;
    }
    if (line.size() > 1 && line.find_first_not_of("01") == std::string_view::npos)
        return byDigits;
    const LineSurvey commas(line, ',');
    const LineSurvey blanks(line, byBlanks);
    const bool blanksGiveMoreNumbers = blanks.numbers * commas.fields > commas.numbers * blanks.fields;
    return blanks.fields > 1 && blanksGiveMoreNumbers ? byBlanks : ',';
}

struct Layout {
    Lines rows; ///< Stands before the first row.
    char separator = 0;
    std::int64_t width = 0;
    bool hasLabelColumn = false;
    std::string_view heading; ///< The last line of text above the rows.
    std::vector<std::string> warnings;
};

std::optional<Layout> findLayout(std::string_view text)
{
    Layout layout{Lines(text)};
    std::string_view title;
    bool hasNumberedColumns = false;
    for (Lines lines = layout.rows; const auto line = lines.next(); layout.rows = lines) {
        layout.separator = separatorOf(*line);
        const LineSurvey survey(*line, layout.separator);
        if (survey.fields == 0)
            continue;
        if (survey.numbers == 0)
            layout.heading = *line;
        if (!layout.hasLabelColumn && survey.startsEmpty && (survey.countsFromZero || survey.numbers == 0)) {
            layout.hasLabelColumn = true;
            layout.warnings.emplace_back("its first row and column were taken for labels, and left out");
        } else if (!hasNumberedColumns && !layout.hasLabelColumn && survey.countsFromZero &&
                   survey.fields > 2 && Lines(lines).next()) {
            hasNumberedColumns = true;
            layout.warnings.emplace_back(
                "its first row counts 0, 1, 2 like the header that pandas writes, and was left out");
        } else if (survey.isRow() || (layout.hasLabelColumn && survey.numbers > 0)) {
            layout.width = survey.fields - (layout.hasLabelColumn ? 1 : 0);
            if (!title.empty())
                layout.warnings.push_back(
                    concat("the text above the numbers, from ", excerpt(title), ", was left out"));
            return layout;
        } else if (title.empty()) {
            title = *line;
        }
    }
    return std::nullopt;
}

Layout requireLayout(std::string_view text)
{
    if (std::optional<Layout> layout = findLayout(text))
        return std::move(*layout);
    throw InputError("it has no row of numbers");
}

/// The columns of a grid are at most counted, like c0, c1 or A, B. Those of a table each mean something.
bool hasNamedColumns(const Layout& layout)
{
    std::vector<std::string_view> names;
    for (Fields heading(layout.heading, layout.separator);
         !heading.atEnd() && std::ssize(names) <= layout.width + 1;)
        names.push_back(heading.take());
    if (std::ssize(names) != layout.width + (layout.hasLabelColumn ? 1 : 0))
        return false;
    const std::string last = lowerCase(names.back());
    const bool isNumbered = last.ends_with(toText(layout.width)) || last.ends_with(toText(layout.width - 1));
    const bool isLettered =
        last.size() <= 2 && last.ends_with(static_cast<char>('a' + (layout.width - 1) % 26));
    return !isNumbered && !isLettered;
}

std::int64_t countRows(const Layout& layout)
{
    std::int64_t rows = 0;
    for (Lines lines = layout.rows; const auto line = lines.next();)
        rows += Fields(*line, layout.separator).atEnd() ? 0 : 1;
    return rows;
}

/// Keeps a tiny value from becoming 0, and so a wall.
float toFloat(double value)
{
    if (value == 0 || !std::isfinite(value))
        return static_cast<float>(value);
    return static_cast<float>(std::copysign(std::clamp<double>(std::abs(value), FLT_MIN, FLT_MAX), value));
}

void readRow(Fields row, const Layout& layout, const Lines& lines, std::vector<float>& values)
{
    if (layout.hasLabelColumn && row.take().empty())
        lines.fail("its first value is empty");
    std::int64_t column = 0;
    for (; !row.atEnd(); ++column) {
        if (column == layout.width)
            lines.fail(concat("it has more than the ", counted(layout.width, "value"), " of the first row"));
        const std::string_view field = row.take();
        const auto value = valueOf(field);
        if (!value)
            lines.fail(
                concat("value ", column + 1,
                       field.empty() ? " is empty" : concat(", ", excerpt(field), ", is not a number")));
        values.push_back(toFloat(*value));
    }
    if (column < layout.width)
        lines.fail(concat("it is cut off: it has ", counted(column, "value"), ", and the first row has ",
                          groupDigits(layout.width)));
}

NpyArray readValues(const Layout& layout)
{
    const GridSize size = checkedGridSize(layout.width, countRows(layout));
    std::vector<float> values;
    values.reserve(size.cells());
    for (Lines lines = layout.rows; const auto line = lines.next();) {
        if (const Fields row(*line, layout.separator); !row.atEnd())
            readRow(row, layout, lines, values);
    }
    return {{size.height, size.width}, values};
}

} // namespace

bool hasRowOfNumbers(std::string_view text)
{
    return findLayout(text).has_value();
}

NpyArray parseNumberGrid(std::string_view text)
{
    return readValues(requireLayout(text));
}

MapReading parseTextGrid(std::string_view text, const MapOptions& options)
{
    const Layout layout = requireLayout(text);
    const MapStack grid(readValues(layout),
                        {.format = "grid of numbers in text", .warnings = layout.warnings});
    if (grid.isInDoubt(options) && hasNamedColumns(layout))
        throw InputError(concat("this is a table with the columns ", excerpt(layout.heading),
                                ", and no grid of cells; if it is one after all, ", optionName("values"),
                                " says what its numbers mean"));
    MapReading reading = grid.read(options);
    if (grid.isInDoubt(options) && layout.width <= 4)
        reading.warnings.push_back(concat("with only ", counted(layout.width, "column"),
                                          " it may be a list of edges or points, and no grid"));
    return reading;
}

} // namespace astarscope
