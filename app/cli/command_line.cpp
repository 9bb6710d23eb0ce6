#include "app/cli/command.h"

#include "core/base/errors.h"

#include <CLI/CLI.hpp>

namespace astarscope::app {

Command infoCommand(), searchCommand(), scenCommand(), trainCommand(), evalCommand(), generateCommand(),
    datasetCommand(), exportCommand(), explainCommand(), doctorCommand();

ExitCode runCommandLine(int argc, const char* const* argv)
{
    const std::array commands{infoCommand(),    searchCommand(),   scenCommand(),    trainCommand(),
                              evalCommand(),    generateCommand(), datasetCommand(), exportCommand(),
                              explainCommand(), doctorCommand()};

    CLI::App program("Differentiable A*, and what it does to memory. With no subcommand, opens the window.",
                     "astarscope");
    program.set_version_flag("--version", "AstarScope " ASTARSCOPE_VERSION);
    program.footer("Exit codes: 0 done, 1 no path or step limit, 2 bad usage or input, 3 out of memory, 4 "
                   "device failure.");
    program.require_subcommand(0, 1);
    for (const Command& command : commands) {
        Options options(*program.add_subcommand(command.name, command.summary));
        command.declare(options);
    }
    std::vector<std::string> paths;
    program.add_option("PATH", paths,
                       "A map, a folder, a model, run files or snapshots, to open in the window");

    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? ExitCode::Done : ExitCode::BadInput;
    }
    if (program.get_subcommands().empty())
        return openWindow(paths);
    if (!paths.empty())
        throw InputError(concat("'", paths.front(), "' was not expected; the subcommand comes first"));
    return std::ranges::find(commands, program.get_subcommands().front()->get_name(), &Command::name)->run();
}

void Options::add(const std::string& name, const std::string& form, const std::string& help, const Take& take)
{
    m_command.add_option_function<std::string>(name, take, help)
        ->type_name(form)
        ->required(!name.starts_with('-'));
}

void Options::addEach(const std::string& name, const std::string& form, Commas commas,
                      const std::string& help, const Take& take)
{
    const bool isPositional = !name.starts_with('-');
    const auto takeAll = [take](const std::vector<std::string>& values) {
        std::ranges::for_each(values, take);
    };
    m_command.add_option_function<std::vector<std::string>>(name, takeAll, help)
        ->type_name(form)
        ->required(isPositional)
        ->allow_extra_args(isPositional)
        ->delimiter(commas == Commas::Separate ? ',' : '\0');
}

void Options::addChoice(const std::string& name, const std::vector<std::string>& choices,
                        const std::string& help, const Take& take)
{
    add(name, "NAME", help, take);
    m_command.get_option(name)->check(CLI::IsMember(choices));
}

void Options::addFlag(const std::string& name, const std::string& help, const std::function<void()>& set)
{
    m_command.add_flag_callback(name, set, help);
}

void Options::addSettings(const std::vector<Setting>& settings,
                          const std::function<void(const SettingValues&)>& take,
                          const std::set<std::string>& only)
{
    for (const Setting& setting : settings) {
        if (!only.empty() && !only.contains(setting.key))
            continue;
        const auto set = [&setting, take](const std::string& text) {
            setting.check(text);
            take({{setting.key, text}});
        };
        const std::array<std::string, 6> forms{
            "", "N", "R", "NAME:{" + joined(setting.choices, ",") + "}", "WxH", "NAME"};
        if (setting.kind == SettingKind::Switch)
            addFlag("--" + setting.key, setting.help, [set] { set("true"); });
        else
            add("--" + setting.key, forms.at(static_cast<std::size_t>(setting.kind)),
                concat(setting.help, " (default: ", setting.automatic, setting.usual, ")"), set);
    }
}

void Options::require(const std::string& name)
{
    m_command.get_option(name)->required();
}

void Options::forbidTogether(const std::string& name, const std::string& other)
{
    m_command.get_option(name)->excludes(other);
}

double Options::realIn(const std::string& name, const std::string& text)
{
    if (const std::optional<double> number = parseNumber(text))
        return *number;
    throw CLI::ValidationError(name, concat("'", text, "' is not a number"));
}

// Unlike CLI11's own, this reads 010 as ten, and never takes an empty value for an absent one.
std::int64_t Options::integerIn(const std::string& name, const std::string& text, std::int64_t lowest,
                                std::int64_t highest)
{
    if (const auto number = parseInteger(text); number && *number >= lowest && *number <= highest)
        return *number;
    throw CLI::ValidationError(name, concat("'", text, "' is not a whole number from ", groupDigits(lowest),
                                            " to ", groupDigits(highest)));
}

} // namespace astarscope::app
