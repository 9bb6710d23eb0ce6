#include "core/training/provenance.h"

#include "core/base/errors.h"
#include "core/training/training_settings.h"

namespace astarscope {

Provenance::Provenance(const TrainingSettings& settings, const Dataset& data) : m_settings(settings)
{
    std::int64_t freeCells = 0;
    for (const Example& example : data.train)
        freeCells += std::count_if(example.map.cells.begin(), example.map.cells.end(), isPassable);
    m_counts = concat(counted(std::ssize(data.train), "map"), " with ", counted(freeCells, "free cell"));
}

void Provenance::stamp(Checkpoint& checkpoint) const
{
    checkpoint.recipe = concat(m_settings.recipe(), " on ", m_counts);
    checkpoint.settings = valuesOf(m_settings);
    // The rest may change on the way, and an unbroken training must end with the same file.
    for (const Setting& setting : trainingSettings().settings()) {
        if (!setting.decidesWeights)
            checkpoint.settings.erase(setting.key);
    }
}

void Provenance::check(const Checkpoint& checkpoint) const
{
    // A setting that came after the checkpoint was written had its default then.
    const bool isInWords = checkpoint.settings.empty();
    SettingValues before =
        valuesOf(trainingSettings().with(isInWords ? valuesInFlags(checkpoint.recipe) : checkpoint.settings));
    SettingValues now = valuesOf(m_settings);
    std::vector<std::string> differences;
    for (const Setting& setting : trainingSettings().settings()) {
        const auto shown = [&](SettingValues& values) {
            const std::string& value = values[setting.key];
            const bool isRounded = isInWords && setting.kind == SettingKind::Real; // To six digits.
            return value.empty() ? "none" : isRounded ? toText(*parseNumber(value)) : value;
        };
        if (setting.decidesWeights && shown(before) != shown(now))
            differences.push_back(concat(setting.key, " was ", shown(before), " and is now ", shown(now)));
    }
    const std::string counts =
        checkpoint.recipe.substr(std::min(checkpoint.recipe.rfind(" on ") + 4, checkpoint.recipe.size()));
    if (counts != m_counts)
        differences.push_back(concat("the training set was ", counts, " and is now ", m_counts));
    if (!differences.empty())
        throw InputError("the training cannot go on from its checkpoint: " + joined(differences, "; "));
}

} // namespace astarscope
