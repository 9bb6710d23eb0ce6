#pragma once

#include "core/networks/inspection.h"
#include "ui/common/task_group.h"
#include "ui/model/inputs/problem.h"
#include "ui/model/settings/settings.h"

namespace astarscope::ui {

/// Looks inside the model at work on the map on show, again whenever either changes.
class Inspector : public QObject {
    Q_OBJECT

public:
    enum class Target { Nothing, Activation, GradientByWalls, GradientByEnds };

    struct Request {
        Target target = Target::Nothing;
        int layer = 0;
        int channel = 0;
        Point cell; ///< Whose cost is differentiated.

        bool isGradient() const { return target >= Target::GradientByWalls; }
        friend bool operator==(const Request&, const Request&) = default;
    };

    struct Finding {
        Plane plane;
        std::string title;
        bool isSigned = false;
        std::int64_t peakWorkspace = 0;
        std::int64_t leftOver = 0; ///< What the allocator held afterwards beyond what it held before.
    };

    void setSubject(std::shared_ptr<const NamedModel> model, Problem problem, const Settings& settings);
    const Problem& problem() const { return m_problem; }

    /// A layer, channel or cell that the subject lacks becomes the nearest that it has.
    void setRequest(const Request& request);
    const Request& request() const { return m_request; }

    /// Null until there is one for this subject.
    const std::shared_ptr<const Finding>& finding() const { return m_finding; }
    const TaskGroup& tasks() const { return m_tasks; }

signals:
    void changed();

private:
    void restart();

    std::shared_ptr<const NamedModel> m_model;
    Problem m_problem;
    Settings m_settings;
    Request m_request;
    std::shared_ptr<const Finding> m_finding;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
