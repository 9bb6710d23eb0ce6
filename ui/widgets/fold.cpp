#include "ui/widgets/fold.h"

#include "ui/widgets/icons.h"

#include <QToolButton>

namespace astarscope::ui {

Fold::Fold(const QString& title, std::initializer_list<BoxPart> content)
    : m_heading(withRole("fold", new QToolButton))
{
    m_heading->setText(title);
    m_heading->setIcon(iconOf(icons::forward));
    m_heading->setIconSize({14, 14});
    m_heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_heading->setCheckable(true);
    QWidget* const body = inColumn(content);
    makeColumn(this, {.spacing = formSpacing}, {m_heading, body});
    body->hide();
    connect(m_heading, &QToolButton::toggled, this, [this, body](bool isOn) {
        m_heading->setIcon(iconOf(isOn ? icons::down : icons::forward));
        body->setVisible(isOn);
        if (isOn)
            emit opened();
    });
}

bool Fold::isOpen() const
{
    return m_heading->isChecked();
}

void Fold::setOpen(bool isOpen)
{
    m_heading->setChecked(isOpen);
}

} // namespace astarscope::ui
