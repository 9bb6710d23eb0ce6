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
        emit changed();
    }

signals:
    void changed();

private:
    std::shared_ptr<const NamedModel> m_model = bundledModel();
};

} // namespace astarscope::ui
