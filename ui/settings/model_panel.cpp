#include "ui/settings/settings_panels.h"

#include "ui/common/wording.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/jobs/inspector.h"
#include "ui/widgets/forms.h"

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

namespace astarscope::ui {
namespace {

class ModelPanel final : public QWidget {
public:
    ModelPanel(Inspector& inspector, ActiveModel& model) : m_inspector(inspector), m_model(model)
    {
        m_note->setObjectName("workspace");

        m_form->addRow(m_name);
        addRow(*m_form, "Show", m_target,
               "A channel of a layer's output, or the derivative of one cell's cost by one of the two input "
               "channels.");
        addRow(*m_form, "Layer", m_layer, "By its name in the model's file.");
        addRow(*m_form, "Channel", m_channel, "Counted from 0.");
        m_form->addRow(m_note);

        connect(m_target, &QComboBox::activated, this, &ModelPanel::applyRequest);
        connect(m_layer, &QComboBox::activated, this, &ModelPanel::applyRequest);
        connect(m_channel, &QSpinBox::valueChanged, this, &ModelPanel::applyRequest);
        connect(&model, &ActiveModel::changed, this, &ModelPanel::showModel);
        connect(&inspector, &Inspector::changed, this, &ModelPanel::showRequest);
        showModel();
    }

private:
    void showModel()
    {
        const auto& [name, model] = *m_model.get();
        m_name->setText(textOf("A ", nameOf(model.kind()), " of ",
                               counted(std::ssize(model.parameters), "parameter"), ": ", name, "."));
        m_target->clear();
        m_target->addItems({"Nothing", "An activation", "Gradient by free cells"});
        if (model.architecture().seesEnds())
            m_target->addItem("Gradient by the ends");
        m_layer->clear();
        for (const Layer& layer : model.layers())
            m_layer->addItem(textOf(layer.name), layer.outChannels);
        showRequest();
    }

    void showRequest()
    {
        const Inspector::Request& request = m_inspector.request();
        const QSignalBlocker blocker(m_channel);
        m_target->setCurrentIndex(static_cast<int>(request.target));
        m_layer->setCurrentIndex(std::min(request.layer, m_layer->count() - 1));
        m_channel->setMaximum(m_layer->currentData().toInt() - 1);
        m_channel->setSuffix(textOf(" of 0 to ", m_channel->maximum()));
        m_channel->setValue(request.channel);
        m_form->setRowVisible(m_layer, request.target == Inspector::Target::Activation);
        m_form->setRowVisible(m_channel, request.target == Inspector::Target::Activation);

        const bool isGuide = m_model.get()->model.kind() == EncoderKind::Guide;
        QString note =
            request.isGradient()
                ? textOf(isGuide ? "Of what the guide adds to the edges of the block at " : "Of the cost at ",
                         request.cell, ". Click another cell on the map. ")
                : QString();
        if (const Inspector::Finding* const finding = m_inspector.finding().get())
            note += textOf("It took ", formatBytes(finding->peakWorkspace), " of workspace, and ",
                           finding->leftOver == 0 ? "gave it all back."
                                                  : concat("kept ", formatBytes(finding->leftOver), "."));
        m_note->setText(note);
    }

    void applyRequest()
    {
        Inspector::Request request{static_cast<Inspector::Target>(m_target->currentIndex()),
                                   m_layer->currentIndex(), m_channel->value(), m_inspector.request().cell};
        if (const auto& map = m_inspector.problem().map; map && !m_inspector.request().isGradient())
            request.cell = {map->size.width / 2, map->size.height / 2};
        m_inspector.setRequest(request);
    }

    Inspector& m_inspector;
    ActiveModel& m_model;
    QFormLayout* m_form = makeForm(this);
    QLabel* m_name = makeNote();
    QComboBox* m_target = new QComboBox;
    QComboBox* m_layer = new QComboBox;
    QSpinBox* m_channel = new QSpinBox;
    QLabel* m_note = makeNote();
};

} // namespace

QWidget* makeModelPanel(Inspector& inspector, ActiveModel& model)
{
    return new ModelPanel(inspector, model);
}

} // namespace astarscope::ui
