#pragma once

#include <QImage>

namespace astarscope::ui {

class TaskLink;

/// The bytes of a looping GIF that rests on its last frame. The frames are RGB32, and of one size.
std::string encodeGif(const std::vector<QImage>& frames, const TaskLink& link);

} // namespace astarscope::ui
