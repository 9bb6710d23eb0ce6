#pragma once

#include "ui/model/inputs/bundled.h"

#include <QObject>

namespace astarscope::ui {

/// The model of the learned planner: the one last opened or trained, or a bundled one.
class ActiveModel : public QObject {
    Q_OBJECT

public:
    enum class Source : std::uint8_t { BundledUnet, BundledGuide, Own };

    const std::shared_ptr<const NamedModel>& get() const { return m_model; }
    /// Null until the user has opened or trained one.
    const std::shared_ptr<const NamedModel>& own() const { return m_own; }
    Source source() const { return m_source; }

    void set(std::shared_ptr<const NamedModel> model)
    {
        m_own = std::move(model);
        choose(Source::Own);
    }

    /// On a picture, the one for terrain stands in for both of the bundled ones.
    void choose(Source source)
    {
        m_source = source;
        m_model = source == Source::Own            ? m_own
                  : m_isOnPicture                  ? bundledModel(terrainResource)
                  : source == Source::BundledGuide ? bundledModel(guideResource)
                                                   : bundledModel(unetResource);
        emit changed();
    }

    void adaptTo(const OccupancyMap& map)
    {
        const bool isPicture = map.picture != nullptr;
        if (std::exchange(m_isOnPicture, isPicture) != isPicture)
            choose(m_source);
    }

    bool isOnPicture() const { return m_isOnPicture; }

    /// The pixels across a cell, if the user's own model takes pictures.
    std::optional<int> tile() const
    {
        const Architecture& architecture = m_model->model.architecture();
        return m_source == Source::Own && architecture.takesPictures() ? std::optional(architecture.tile)
                                                                       : std::nullopt;
    }

signals:
    void changed();

private:
    std::shared_ptr<const NamedModel> m_model = bundledModel(unetResource);
    std::shared_ptr<const NamedModel> m_own;
    Source m_source = Source::BundledUnet;
    bool m_isOnPicture = false;
};

} // namespace astarscope::ui
