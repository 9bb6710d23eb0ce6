#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

// Each setting is described once, in a table beside the struct that holds it:
//     searchSettings()     core/search/search_settings.h
//     trainingSettings()   core/training/training_settings.h
//     readingSettings()    core/formats/maps/reading_settings.h
// Flags, forms, preferences, run files and checkpoints follow from those, and pass values as text.

namespace astarscope {

/// By key. A setting that is absent has its default. A switch is "true" or "false".
using SettingValues = std::map<std::string, std::string>;

enum class SettingKind : std::uint8_t { Switch, Whole, Real, Choice, Size, Text };

struct Bounds {
    double lowest = 0;
    double highest = std::numeric_limits<std::int32_t>::max();
    bool excludesLowest = false;
};

struct Setting {
    std::string key;       ///< Its flag without the dashes, and its name in files.
    std::string label;     ///< For forms and messages.
    std::string help;      ///< It quotes no flag, since the window shows it too.
    std::string automatic; ///< What holds while nothing is chosen, in words, if that is not one fixed value.
    Bounds bounds;
    std::vector<std::string> choices; ///< An enum brings its own. A bool may name its two values.
    bool decidesWeights = false;      ///< A training cannot be resumed with another value.
    bool isBasic = false;             ///< A form shows it without being unfolded.

    // These follow from the member.
    SettingKind kind = SettingKind::Text;
    std::string usual; ///< The default value; empty if it is automatic.

    /// Throws InputError, which says what is allowed.
    void check(std::string_view value) const;
};

/// Names an option in a message as the user would give it: "--values grey", unless the front end has put its
/// own wording in the place of that.
std::string optionName(std::string_view key, std::string_view value = {});
void nameOptionsBy(std::string (*wording)(std::string_view key, std::string_view value));

/// With as many digits as it takes to read back the same.
std::string exactText(double value);

/// "--seed 0 --retain-graph", in the order of `settings`, for those that have a value.
std::string flagsOf(std::span<const Setting> settings, const SettingValues& values);

/// The reverse, for the files of release 0.1, which kept settings only so. Other words are passed over.
SettingValues valuesInFlags(const std::string& flags);

} // namespace astarscope
