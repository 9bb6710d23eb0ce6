#pragma once

#include "ui/widgets/forms.h"

class QToolButton;

namespace astarscope::ui {

/// A heading that hides its content until it is clicked.
class Fold : public QWidget {
    Q_OBJECT

public:
    Fold(const QString& title, std::initializer_list<BoxPart> content);

    bool isOpen() const;
    void setOpen(bool isOpen);

signals:
    void opened();

private:
    QToolButton* m_heading;
};

} // namespace astarscope::ui
