#pragma once

#include <QApplication>
#include <array>
#include <string>

namespace astarscope::app {

/// Qt gets none of the arguments, which have been parsed already.
struct Application {
    int argc = 1;
    std::string name = "astarscope";
    std::array<char*, 2> argv{name.data(), nullptr};
    QApplication qt{argc, argv.data()};
};

} // namespace astarscope::app
