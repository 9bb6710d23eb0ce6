#pragma once

#include "ui/model/inputs/bundled.h"

#include <QObject>

namespace astarscope::ui {

/// The model for learned costs: the one last opened or trained, or else the bundled one.
class ActiveModel : public QObject {
    Q_OBJECT

public:
    const std::shared_ptr<const NamedModel>& get() const { return m_model; }

    void set(std::shared_ptr<const NamedModel> model)
    {
        m_model = std::move(model);
        m_isBundled = false;
        emit changed();
    }

    /// While the user has no model of their own, takes the bundled one that is made for such a map.
    void suit(const OccupancyMap& map)
    {
        if (!m_isBundled || m_model->model.architecture().takesPictures() == (map.picture != nullptr))
            return;
        m_model = map.picture ? bundledPictureModel() : bundledModel();
        emit changed();
    }

    /// The pixels across a cell, if the user's own model takes pictures.
    std::optional<int> tile() const
    {
        const Architecture& architecture = m_model->model.architecture();
        return !m_isBundled && architecture.takesPictures() ? std::optional(architecture.tile) : std::nullopt;
    }

    void useBundled()
    {
        m_model = bundledModel();
        m_isBundled = true;
        emit changed();
    }

signals:
    void changed();

private:
    std::shared_ptr<const NamedModel> m_model = bundledModel();
    bool m_isBundled = true;
};

} // namespace astarscope::ui
