#include "core/training/provenance.h"

#include "core/base/digest.h"
#include "core/base/errors.h"
#include "core/maps/split.h"

#include <algorithm>
#include <bit>

namespace astarscope {
namespace {

/// Of the maps, and of the problems on them. Names do not count, so files may be moved.
std::pair<std::string, std::string> digestsOf(const std::vector<Example>& examples)
{
    std::map<const OccupancyMap*, Digest> known;
    Digest maps;
    Digest problems;
    for (const Example& example : examples) {
        const auto [entry, isNew] = known.try_emplace(&example.grid());
        if (isNew) {
            entry->second.addNumber(example.grid().size.width);
            entry->second.add<std::uint8_t>(example.grid().passableMask());
            if (example.grid().picture)
                entry->second.add<std::uint8_t>(example.grid().picture->rgb);
        }
        maps.addNumber(entry->second.value());
        const Point start = example.start.value_or(Point{-1, -1});
        problems.add<std::int32_t>(std::array{example.goal.x, example.goal.y, start.x, start.y});
        problems.add<std::int32_t>(example.demonstration);
        problems.add<std::uint8_t>(example.bestMoves);
    }
    return {toText(maps.value()), toText(problems.value())};
}

std::string digestOf(const Model& model)
{
    Digest digest;
    for (const float value : model.parameters)
        digest.addNumber(std::bit_cast<std::uint32_t>(value));
    return toText(digest.value());
}

constexpr const char* initialKey = "initial model";

std::vector<std::string> changedSettings(const Checkpoint& checkpoint, const TrainingSettings& settings)
{
    // A setting that came after the checkpoint was written had its default then.
    const bool isInWords = checkpoint.settings.empty();
    SettingValues before =
        valuesOf(trainingSettings().with(isInWords ? valuesInFlags(checkpoint.recipe) : checkpoint.settings));
    SettingValues now = valuesOf(settings);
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
    if (checkpoint.settings.contains("epochs") && before["epochs"] != now["epochs"])
        differences.push_back(concat("its cosine schedule spans ", before["epochs"], " epochs, not ",
                                     now["epochs"],
                                     " (to go further, start a new training from its model with --init)"));
    return differences;
}

} // namespace

Provenance::Provenance(const TrainingSettings& settings, const Dataset& data,
                       const std::optional<Model>& initial)
    : m_settings(settings),
      m_record{.moves = settings.search.moves,
               .gRatio = settings.search.gRatio,
               .isSplitByName = data.isSplitByName}
{
    for (const std::uint64_t map : fingerprintsOf(data.train))
        m_record.trainingMaps.insert(map);
    for (const std::uint64_t map : fingerprintsOf(data.validation))
        m_record.validationMaps.insert(map);
    if (initial)
        m_digests[initialKey] = digestOf(*initial);
    std::int64_t freeCells = 0;
    for (const Example& example : data.train)
        freeCells += std::ranges::count_if(example.grid().cells, isPassable);
    m_counts = concat(counted(std::ssize(data.train), "map"), " with ", counted(freeCells, "free cell"));
    std::tie(m_digests["training maps"], m_digests["training problems"]) = digestsOf(data.train);
    std::tie(m_digests["validation maps"], m_digests["validation problems"]) = digestsOf(data.validation);
}

void Provenance::stamp(Checkpoint& checkpoint) const
{
    TrainingRecord earlier = std::exchange(checkpoint.model.trained, m_record);
    checkpoint.model.trained.trainingMaps.merge(earlier.trainingMaps);
    checkpoint.model.trained.validationMaps.merge(earlier.validationMaps);
    checkpoint.recipe = concat(m_settings.recipe(), " on ", m_counts);
    checkpoint.digests = m_digests;
    checkpoint.settings = valuesOf(m_settings);
    // The rest may change on the way, and an unbroken training must end with the same file.
    for (const Setting& setting : trainingSettings().settings()) {
        if (!setting.decidesWeights)
            checkpoint.settings.erase(setting.key);
    }
    if (m_settings.schedule == Schedule::Cosine) // Every step's rate then depends on them.
        checkpoint.settings["epochs"] = toText(m_settings.epochs);
}

void Provenance::check(const Checkpoint& checkpoint) const
{
    std::vector<std::string> differences = changedSettings(checkpoint, m_settings);
    if (m_digests.contains(initialKey) && (!checkpoint.digests.contains(initialKey) ||
                                           checkpoint.digests.at(initialKey) != m_digests.at(initialKey)))
        differences.emplace_back("it did not start from this model");
    const std::string counts =
        checkpoint.recipe.substr(std::min(checkpoint.recipe.rfind(" on ") + 4, checkpoint.recipe.size()));
    if (counts != m_counts)
        differences.push_back(concat("the training set was ", counts, " and is now ", m_counts));
    // Other maps bring other goals with them, which need not be said as well.
    const auto differs = [&](const std::string& part) {
        return checkpoint.digests.contains(part) && checkpoint.digests.at(part) != m_digests.at(part);
    };
    for (const std::string set : {"training", "validation"}) {
        if (differs(set + " maps") && (set != "training" || counts == m_counts))
            differences.push_back(concat("the ", set, " maps differ"));
        else if (!differs(set + " maps") && differs(set + " problems"))
            differences.push_back(concat("the goals, starts or targets on the ", set, " maps differ"));
    }
    if (!differences.empty())
        throw InputError("the training cannot go on from its checkpoint: " + joined(differences, "; "));
}

} // namespace astarscope
