#pragma once

#include "core/device/device.h"

#include <filesystem>

namespace astarscope {

/// This process's resident size, and what the machine and its containers leave for it.
/// `root` is where "proc" and "sys" are found.
DeviceMemory readHostMemory(const std::filesystem::path& root = "/");

/// Resident pages straight from the system, or null. Unlike malloc's, they return to it on munmap().
void* mapResidentPages(std::size_t bytes);

} // namespace astarscope
