#include "ui/widgets/colours.h"

#include <QGuiApplication>
#include <QPalette>

#include <cmath>

namespace astarscope::ui {

const Colours lightColours{
    .isDark = false,
    .window = 0xffeef0f4,
    .panel = 0xffffffff,
    .hover = 0xffe4e8ef,
    .selection = 0xffdde9fb,
    .border = 0xffcfd5de,
    .grid = 0xffe9ecf1,
    .text = 0xff1a1f29,
    .muted = 0xff555e6e,
    .accent = 0xff1a5fc4,
    .success = 0xff136f37,
    .warning = 0xff855500,
    .failure = 0xffbb2618,
    .series = {0xff0b62a8, 0xffa8236b, 0xff176d2f, 0xff5b3cc4, 0xff855500, 0xff4d5666},
    .owners = {0xffb9c0cc, 0xff56b8a6, 0xffeba9c6, 0xff8ccbee, 0xffe0cc74, 0xffa8a84a, 0xffb49be0},
    .wall = 0xff2b303b,
    .freeCell = 0xffffffff,
    .unknownCell = 0xffb4b9c2,
    .gradedCell = 0xffe6dcc6,
    .history = 0xffaed5f5,
    .frontier = 0xffe69f00,
    .path = 0xff0a4a9e,
    .start = 0xff009e73,
    .goal = 0xfff0e442,
    .terrain = 0xff9a6a2e,
    .coarseGraph = 0xff8a6fd8,
};

const Colours darkColours{
    .isDark = true,
    .window = 0xff14171c,
    .panel = 0xff1e2229,
    .hover = 0xff2c323c,
    .selection = 0xff213a57,
    .border = 0xff3a424f,
    .grid = 0xff2a3039,
    .text = 0xffe7eaf0,
    .muted = 0xffa6afbe,
    .accent = 0xff74b4ff,
    .success = 0xff5fd38a,
    .warning = 0xfff2c14e,
    .failure = 0xffff8f80,
    .series = {0xff6cb6ff, 0xffff8ac2, 0xff6fd68f, 0xffb9a4ff, 0xffe8c35a, 0xffb4bccb},
    .owners = {0xff6b7484, 0xff2f8f7f, 0xffa04f78, 0xff3f83ad, 0xffa08c3a, 0xff74742c, 0xff7a60b0},
    .wall = 0xffaab2c0,
    .freeCell = 0xff101318,
    .unknownCell = 0xff4a505b,
    .gradedCell = 0xff3d3626,
    .history = 0xff1d4670,
    .frontier = 0xfff0a830,
    .path = 0xff4fd8ff,
    .start = 0xff2fd0a0,
    .goal = 0xfff0e442,
    .terrain = 0xffa87c44,
    .coarseGraph = 0xff9a84e6,
};

QColor Colours::of(Tone tone) const
{
    return std::array{muted, accent, success, warning, failure}.at(static_cast<std::size_t>(tone));
}

QColor Colours::tinted(const QColor& ink, float share) const
{
    const QColor ground(panel);
    return QColor::fromRgbF(std::lerp(ground.redF(), ink.redF(), share),
                            std::lerp(ground.greenF(), ink.greenF(), share),
                            std::lerp(ground.blueF(), ink.blueF(), share));
}

const Colours& colours()
{
    return QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ? darkColours : lightColours;
}

} // namespace astarscope::ui
