#pragma once

#include "core/maps/split.h"
#include "core/settings/setting.h"
#include "ui/model/inputs/problem.h"

namespace astarscope::ui {

struct ModelChoice {
    std::string name;
    std::string path;                        ///< It is read anew for each comparison.
    std::shared_ptr<const NamedModel> model; ///< In the place of a path, for one that has no file.
    bool isOffered = false; ///< It came from a training by itself, and gives way to the next.

    friend bool operator==(const ModelChoice&, const ModelChoice&) = default;
};

/// The guide, and then Neural A*.
std::vector<ModelChoice> bundledChoices();

/// What the Compare screen's form says.
struct CompareChoices {
    std::string data; ///< Empty for the example's maps.
    Split split = Split::Test;
    std::vector<ModelChoice> models = bundledChoices();
    std::optional<Moves> moves; ///< If unset, the models' or the data's.
    int limit = 100;            ///< Of the rows that share a map. With 0, all are taken.
    SettingValues reading;      ///< Those of readingSettings() that differ from their defaults.

    bool hasSplits() const;

    /// Under a name that no other has. A file is there only once.
    void add(ModelChoice model);
    /// Puts a training's best model first.
    void offer(const std::shared_ptr<const NamedModel>& trained);
    /// With a number, if another has that name.
    void rename(std::size_t index, const std::string& name);

    friend bool operator==(const CompareChoices&, const CompareChoices&) = default;
};

} // namespace astarscope::ui
