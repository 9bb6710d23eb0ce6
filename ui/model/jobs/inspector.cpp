#include "ui/model/jobs/inspector.h"

#include "core/base/text.h"
#include "core/planners/model_input.h"
#include "ui/model/jobs/run_tasks.h"

#include <algorithm>

namespace astarscope::ui {
namespace {

Inspector::Finding find(const Inspector::Request& request, const Model& model, const Problem& problem,
                        const Settings& settings)
{
    checkInput(model.architecture(), *problem.map, problem.name);
    JobDevice place(settings);
    const auto passable = toDevice(place.device, place.allocator, problem.map->passableMask(), Owner::Maps);
    const auto pictures =
        toDevice(place.device, place.allocator,
                 problem.map->picture ? problem.map->picture->rgb : std::vector<std::uint8_t>(), Owner::Maps);
    const Encoder encoder(place.device, place.allocator, model);
    const Problems problems{.size = problem.map->size,
                            .endpoints = {problem.endpoints},
                            .passable = passable.data(),
                            .pictures = pictures.data()};
    const std::int64_t before = place.allocator.stats().allocatedBytes.all.current;

    Inspector::Finding finding{.isSigned = request.isGradient()};
    if (request.isGradient()) {
        InputGradient gradient = inputGradientOf(encoder, problems, request.cell);
        const bool isByWalls = request.target == Inspector::Target::GradientByWalls;
        finding.plane = std::move(isByWalls ? gradient.byPassable : gradient.byEnds);
        finding.title =
            concat(model.kind() == EncoderKind::Guide ? "edges at " : "cost at ", request.cell, ", by ",
                   !isByWalls             ? "the ends"
                   : problem.map->picture ? "brightness"
                                          : "free cells");
    } else {
        finding.plane = activationOf(encoder, problems, request.layer, request.channel);
        finding.title = concat(model.layers()[request.layer].name, ", channel ", request.channel);
    }
    const Stat after = place.allocator.stats().allocatedBytes.all;
    finding.peakWorkspace = after.peak - before;
    finding.leftOver = after.current - before;
    return finding;
}

} // namespace

void Inspector::setSubject(std::shared_ptr<const NamedModel> model, Problem problem, const Settings& settings)
{
    const Settings old = std::exchange(m_settings, settings);
    if (model == m_model && problem == m_problem && old.device == settings.device &&
        old.budget == settings.budget)
        return;
    if (!problem.map || !m_problem.map || problem.name != m_problem.name ||
        problem.map->size != m_problem.map->size)
        m_finding.reset(); // After a mere edit, the old one stays until the new one is there.
    m_model = std::move(model);
    m_problem = std::move(problem);
    restart();
}

void Inspector::setRequest(const Request& request)
{
    if (std::exchange(m_request, request) != request)
        restart();
}

void Inspector::restart()
{
    if (m_request.target == Target::Nothing || !m_problem.map) {
        m_tasks.abandon();
        m_finding.reset();
        emit changed();
        return;
    }
    const std::vector<Layer>& layers = m_model->model.layers();
    if (!m_model->model.architecture().seesEnds())
        m_request.target = std::min(m_request.target, Target::GradientByWalls);
    m_request.layer = std::clamp(m_request.layer, 0, static_cast<int>(layers.size()) - 1);
    m_request.channel = std::clamp(m_request.channel, 0, layers[m_request.layer].outChannels - 1);
    m_request.cell = {std::clamp(m_request.cell.x, 0, m_problem.map->size.width - 1),
                      std::clamp(m_request.cell.y, 0, m_problem.map->size.height - 1)};
    m_tasks.replace([this, request = m_request, model = m_model, problem = m_problem,
                     settings = m_settings](const TaskLink& link) {
        const auto finding = std::make_shared<const Finding>(find(request, model->model, problem, settings));
        link.post([this, finding] {
            m_finding = finding;
            emit changed();
        });
    });
    emit changed();
}

} // namespace astarscope::ui
