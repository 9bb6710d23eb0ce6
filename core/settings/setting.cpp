#include "core/settings/setting.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <sstream>

namespace astarscope {
namespace {

bool isWithin(std::optional<double> value, const Bounds& bounds)
{
    return value && (bounds.excludesLowest ? *value > bounds.lowest : *value >= bounds.lowest) &&
           *value <= bounds.highest;
}

std::string describe(const Bounds& bounds)
{
    const std::string highest = groupDigits(static_cast<std::int64_t>(std::min(bounds.highest, 1e18)));
    if (!bounds.excludesLowest)
        return concat("from ", bounds.lowest, " to ", highest);
    return concat("above ", bounds.lowest, bounds.highest < 1e18 ? " and at most " + highest : "");
}

std::string asFlag(std::string_view key, std::string_view value)
{
    return concat("--", key, value.empty() ? "" : " ", value);
}

std::atomic optionWording = &asFlag;

} // namespace

std::string optionName(std::string_view key, std::string_view value)
{
    return optionWording.load()(key, value);
}

void nameOptionsBy(std::string (*wording)(std::string_view key, std::string_view value))
{
    optionWording = wording;
}

void Setting::check(std::string_view value) const
{
    std::string form;
    if (kind == SettingKind::Size)
        parseGridSize(value);
    else if (kind == SettingKind::Whole && !isWithin(parseInteger(value), bounds))
        form = "a whole number " + describe(bounds);
    else if (kind == SettingKind::Real && !isWithin(parseNumber(value), bounds))
        form = "a number " + describe(bounds);
    else if (!choices.empty() && std::ranges::find(choices, value) == choices.end())
        form = "one of " + joined(choices, ",");
    if (!form.empty())
        throw InputError(concat("the ", lowerCase(label), " must be ", form, ", not '", value, "'"));
}

std::string exactText(double value)
{
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::general).ptr};
}

std::string flagsOf(std::span<const Setting> settings, const SettingValues& values)
{
    std::vector<std::string> flags;
    for (const Setting& setting : settings) {
        const auto found = values.find(setting.key);
        const bool isSwitch = setting.kind == SettingKind::Switch;
        if (found != values.end() && (!isSwitch || found->second == "true"))
            flags.push_back(asFlag(setting.key, isSwitch ? "" : found->second));
    }
    return joined(flags, " ");
}

SettingValues valuesInFlags(const std::string& flags)
{
    SettingValues values;
    std::istringstream words(flags);
    for (std::string word, previous; words >> word; previous = word) {
        if (word.starts_with("--"))
            values[word.substr(2)] = "true";
        else if (previous.starts_with("--"))
            values[previous.substr(2)] = word;
    }
    return values;
}

} // namespace astarscope
