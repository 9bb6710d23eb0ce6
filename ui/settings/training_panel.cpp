#include "ui/settings/training_panel.h"

#include "core/formats/maps/reading_settings.h"
#include "core/training/training_settings.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/settings_store.h"
#include "ui/settings/settings_form.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace astarscope::ui {
namespace {

using State = TrainingControl::State;

QString describeScores(const Run& run)
{
    QStringList lines;
    if (!run.batches().empty() && run.batches().back().loss)
        lines << "Batch loss " + roughly(*run.batches().back().loss);
    if (run.epochs().empty())
        return lines.join('\n');
    const EpochEnd& epoch = run.epochs().back();
    if (epoch.validationLoss)
        lines << "Validation loss " + roughly(*epoch.validationLoss);
    if (epoch.opt && epoch.exp && epoch.hmean)
        lines << textOf("Opt ", withDecimals(*epoch.opt, 1), ", Exp ", withDecimals(*epoch.exp, 1),
                        ", Hmean ", withDecimals(*epoch.hmean, 1));
    return lines.join('\n');
}

QLineEdit* makePathLine(SettingsStore& settings, const QString& unsetText, std::string TrainingChoices::*path)
{
    auto* const line = new QLineEdit;
    line->setPlaceholderText(unsetText);
    QObject::connect(line, &QLineEdit::textChanged, line, [&settings, path](const QString& text) {
        settings.change([&](Settings& all) { all.training.*path = toPath(text).string(); });
    });
    settings.keepUp(line, [=](const Settings& all) {
        if (toPath(line->text()).string() != all.training.*path)
            line->setText(fromPath(all.training.*path));
    });
    return line;
}

} // namespace

TrainingPanel::TrainingPanel(Session& session, MapDocument& document, SettingsStore& settings,
                             JobControl& jobs, Notices& notices)
    : m_session(session),
      m_document(document),
      m_settings(settings),
      m_jobs(jobs),
      m_progress(new QProgressBar),
      m_scores(new QLabel)
{
    QFormLayout& form = *makeForm(this);
    addControls(form);
    addPaths(form);
    addReading(form);
    auto* const recipe = new SettingsForm(
        trainingSettings().settings(), [](const Setting& setting) { return setting.key != "engine"; },
        notices);
    recipe->bind(settings, [](Settings& all) -> SettingValues& { return all.training.values; });
    form.addRow(recipe);
    refreshWith(session, this, [this] { showProgress(); });
    connect(&jobs, &JobControl::runningChanged, this, &TrainingPanel::showProgress);
}

void TrainingPanel::addControls(QFormLayout& form)
{
    TrainingControl& training = m_jobs.training();
    auto* const row = new QHBoxLayout;
    row->setSpacing(2);
    const auto add = [&](const QString& text, const QString& help, const auto& slot) {
        auto* const button = new QToolButton;
        button->setText(text);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        describeField(button, text + tr(" training"), help);
        connect(button, &QToolButton::clicked, this, slot);
        row->addWidget(button);
        return button;
    };
    QToolButton* const start =
        add(tr("Start"), tr("Train from new weights."), [this] { m_jobs.train(false); });
    QToolButton* const pause =
        add(tr("Pause"), tr("Wait after the batch at hand, until this is pressed again."),
            [&training](bool isOn) { training.setPaused(isOn); });
    pause->setCheckable(true);
    QToolButton* const stop = add(tr("Stop"), tr("End after the batch at hand."), [this] { m_jobs.stop(); });
    QToolButton* const resume = add(tr("Resume"), tr("Go on from the last whole epoch in the folder."),
                                    [this] { m_jobs.train(true); });
    const auto enable = [=, this, &training] {
        const bool isIdle = training.state() == State::Idle;
        start->setEnabled(isIdle);
        pause->setEnabled(training.state() >= State::Running);
        pause->setChecked(training.state() == State::Paused);
        stop->setEnabled(!isIdle);
        resume->setEnabled(isIdle && !m_settings.get().training.folder.empty());
    };
    connect(&training, &TrainingControl::stateChanged, this, enable);
    connect(&m_settings, &SettingsStore::changed, this, enable);
    enable();

    auto* const example = new QPushButton(tr("Retention example"));
    describeField(example, example->text(),
                  tr("Train on small maps while keeping every batch's graph, until memory runs out."));
    connect(example, &QPushButton::clicked, this, &TrainingPanel::exampleWanted);
    m_progress->setAccessibleName(tr("Progress"));
    m_scores->setObjectName("scores");
    m_scores->setWordWrap(true);
    form.addRow(row);
    form.addRow(m_progress);
    form.addRow(m_scores);
    form.addRow(example);
}

void TrainingPanel::addPaths(QFormLayout& form)
{
    QLineEdit* const data = makePathLine(m_settings, tr("Example maps"), &TrainingChoices::data);
    QLineEdit* const folder = makePathLine(m_settings, tr("Nothing is saved"), &TrainingChoices::folder);
    const auto setData = [=](const QString& path) {
        data->setText(path);
        folder->clear();
    };
    connect(&m_settings, &SettingsStore::changed, folder,
            [this, folder, unsaved = folder->placeholderText()] {
                const std::string out = m_settings.get().training.outFolder();
                folder->setPlaceholderText(out.empty() ? unsaved : fromPath(out));
            });
    auto* const dataMenu = new QMenu(this);
    dataMenu->addAction(tr("A &Folder of Maps…"), this,
                        [=, this] { askForFolder(this, tr("Train on a Folder"), setData); });
    dataMenu->addAction(tr("A planning-datasets &Archive…"), this, [=, this] {
        askToOpen(this, tr("Train on an Archive"), tr("NumPy archives (*.npz)"),
                  [=](const QStringList& paths) { setData(paths.front()); });
    });

    const auto addPath = [&](const QString& name, QLineEdit* line, const QString& help) {
        describeField(line, name, help);
        auto* const browse = new QToolButton;
        browse->setText("…");
        browse->setAccessibleName(tr("Choose: ") + name);
        auto* const row = new QHBoxLayout;
        row->setSpacing(2);
        row->addWidget(line);
        row->addWidget(browse);
        form.addRow(name, row);
        return browse;
    };
    QToolButton* const browseData =
        addPath(tr("Data"), data, tr("A folder of maps, or a planning-datasets .npz."));
    browseData->setMenu(dataMenu);
    browseData->setPopupMode(QToolButton::InstantPopup);
    connect(addPath(tr("Folder"), folder,
                    tr("For the run file, the best model and the last checkpoint. Left empty, it is made "
                       "beside the data.")),
            &QToolButton::clicked, this, [=, this] {
                askForFolder(this, tr("Keep the Training in a Folder"),
                             [=](const QString& path) { folder->setText(path); });
            });
}

/// The options for reading are chosen on one map, where their effect can be seen, and then taken over.
void TrainingPanel::addReading(QFormLayout& form)
{
    auto* const box = new QCheckBox;
    addRow(form, tr("Read like the open map"), box,
           tr("Read every map with the options that the Settings panel has now: invert, threshold, unknown "
              "and resize."));
    const auto wanted = [this] {
        SettingValues values;
        for (const Setting& setting : readingSettings().settings())
            choose(values, setting, readingSettings().valuesOf(m_document.options())[setting.key]);
        values.erase("array");
        return values;
    };
    connect(box, &QCheckBox::clicked, this, [=, this](bool isOn) {
        m_settings.change(
            [&](Settings& settings) { settings.training.reading = isOn ? wanted() : SettingValues{}; });
    });
    const auto show = [=, this] {
        const bool isOn = m_settings.get().training.reading != SettingValues{};
        box->setChecked(isOn);
        box->setEnabled(isOn || wanted() != SettingValues{});
        box->setText(isOn ? tr("Read with the options taken") : tr("Read like the open map"));
    };
    connect(&m_settings, &SettingsStore::changed, this, show);
    connect(&m_document, &MapDocument::opened, this, show);
    show();
}

void TrainingPanel::showProgress()
{
    const Runs trainings = m_session.trainings();
    const State state = m_jobs.training().state();
    m_progress->setVisible(!trainings.empty() || state == State::Reading);
    m_scores->setVisible(!trainings.empty());
    if (trainings.empty() || state == State::Reading) {
        m_progress->setRange(0, 0);
        return;
    }
    const Run& run = *trainings.back();
    const BatchEnd batch = run.batches().empty() ? BatchEnd{.epoch = 1} : run.batches().back();
    const int whole = run.epochs().empty() ? 0 : run.epochs().back().epoch;
    const int epochs = run.training()->epochs;
    const double done =
        std::max<double>(whole, batch.batches > 0 ? batch.epoch - 1 + 1.0 * batch.batch / batch.batches : 0);
    const std::optional<double> left =
        state == State::Running ? m_jobs.training().secondsLeft() : std::nullopt;
    m_progress->setRange(0, 1000);
    m_progress->setValue(epochs > 0 ? qRound(std::min(1.0, done / epochs) * 1000) : 0);
    m_progress->setFormat(textOf(
        "Epoch ", run.end() ? whole : std::max(whole, batch.epoch), epochs > 0 ? concat(" of ", epochs) : "",
        state == State::Paused ? ", paused" : "", left ? concat(", ", formatDuration(*left), " left") : ""));
    m_scores->setText(describeScores(run));
}

} // namespace astarscope::ui
