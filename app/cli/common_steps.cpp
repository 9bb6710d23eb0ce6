#include "app/cli/common_steps.h"

#include "core/base/text.h"
#include "core/formats/maps/reading_settings.h"

#include <csignal>
#include <iostream>

namespace astarscope::app {
namespace {

std::int64_t budgetOf(const DeviceArguments& arguments, Device& device)
{
    const std::int64_t budget = arguments.budget ? parseBytes(*arguments.budget) : defaultBudget(device);
    if (const std::int64_t available = device.memory().available; budget > available)
        warn({concat("the budget is more than the ", formatBytes(available), " of ",
                     nameOf(device.info().memory), " that is available here")});
    return budget;
}

void declareReading(Options& options, MapOptions& reading)
{
    options.addSettings(readingSettings().settings(), [&](const SettingValues& value) {
        reading = readingSettings().with(value, reading);
    });
}

} // namespace

void DeviceArguments::declare(Options& options)
{
    options.text("--device", "DEVICE", name, "auto, cpu, cuda or cuda:N (default: auto)");
    options.text("--budget", "SIZE", budget,
                 "The most memory to reserve, like 512MiB (default: 80% of what is available)");
}

void DeviceArguments::declareForBatches(Options& options)
{
    declare(options);
    options.choice("--search-on", searchOn,
                   "Where sparse searches run beside a GPU (default: auto, by a short trial)");
}

OpenDevice::OpenDevice(const DeviceArguments& arguments)
    : ChosenDevice(chooseDevice(arguments.name)), allocator(*device, budgetOf(arguments, *device))
{
}

void declareMap(Options& options, std::string& path, MapOptions& reading)
{
    options.text("MAP", "PATH", path, "An image, ROS YAML, MovingAI .map, NumPy file or grid of numbers");
    declareReading(options, reading);
    options.integer("--index", reading.index, 0, std::numeric_limits<std::int32_t>::max(),
                    "Which map of a stack (default: 0)");
}

void declareData(Options& options, std::string& path, MapOptions& reading, const std::string& help)
{
    options.text("DATA", "PATH", path, help);
    declareReading(options, reading);
}

void warn(const std::vector<std::string>& warnings, const std::string& file)
{
    constexpr std::size_t mostShown = 10;
    const std::string prefix = concat("astarscope: warning: ", file, file.empty() ? "" : ": ");
    for (std::size_t i = 0; i < std::min(warnings.size(), mostShown); ++i)
        std::cerr << prefix << warnings[i] << '\n';
    if (warnings.size() > mostShown)
        std::cerr << concat(prefix, "and ", warnings.size() - mostShown, " more\n");
}

std::string describeSearching(const ChosenDevice& chosen, const std::string& searchDevice,
                              const std::string& reason)
{
    if (reason.empty() && searchDevice == chosen.device->info().id)
        return {};
    return concat(", searching on ", searchDevice, reason.empty() ? "" : concat(" (", reason, ")"));
}

void warnOf(const Dataset& data)
{
    warn(data.warnings);
    for (const std::string& reason : data.skipped)
        std::cerr << "astarscope: warning: skipped " << reason << '\n';
}

std::stop_token stopOnInterrupt()
{
    // Nothing registers a callback with it, so requesting a stop is only an atomic operation.
    static std::stop_source source;
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { source.request_stop(); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);

    // Schedulers and shells often send these twice, to the process and to its group.
    action.sa_flags = SA_RESTART;
    sigaction(SIGTERM, &action, nullptr);
    if (struct sigaction before{};
        sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) // As under nohup.
        sigaction(SIGHUP, &action, nullptr);
    return source.get_token();
}

} // namespace astarscope::app
