#pragma once

#include "core/base/enum_names.h"
#include "core/settings/setting_table.h"

#include <functional>
#include <memory>
#include <set>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace astarscope::app {

enum class ExitCode {
    Done = 0,
    NoPath = 1,
    BadInput = 2,
    OutOfMemory = 3,
    DeviceFailure = 4,
    Interrupted = 130
};

/// The options of one subcommand. It keeps CLI11, which is slow to compile, out of the subcommands' files.
/// A name without dashes is that of a positional argument, which is required. `form` stands for the value in
/// the help. Each variable must outlive the parsing.
class Options {
public:
    using Take = std::function<void(const std::string&)>;

    enum class Commas { Keep, Separate }; ///< Whether they part several values in one argument.

    explicit Options(CLI::App& command) : m_command(command) {}

    /// `take` throws InputError for a bad value.
    void add(const std::string& name, const std::string& form, const std::string& help, const Take& take);
    /// It may be given any number of times.
    void addEach(const std::string& name, const std::string& form, Commas commas, const std::string& help,
                 const Take& take);
    void addChoice(const std::string& name, const std::vector<std::string>& choices, const std::string& help,
                   const Take& take);
    void addFlag(const std::string& name, const std::string& help, const std::function<void()>& set);

    /// An option for each of the settings, or for those that are named.
    void addSettings(const std::vector<Setting>& settings,
                     const std::function<void(const SettingValues&)>& take,
                     const std::set<std::string>& only = {});

    /// The `--force` of a subcommand that writes files.
    void force(bool& value)
    {
        flag("--force", value, "Replace a file even if this command could not have written it");
    }

    void require(const std::string& name);
    void forbidTogether(const std::string& name, const std::string& other);

    // The same for variables, which may be optional.

    void flag(const std::string& name, bool& value, const std::string& help)
    {
        addFlag(name, help, [&value] { value = true; });
    }

    void text(const std::string& name, const std::string& form, auto& value, const std::string& help)
    {
        add(name, form, help, [&value](const std::string& text) { value = text; });
    }

    void texts(const std::string& name, const std::string& form, std::vector<std::string>& values,
               const std::string& help)
    {
        addEach(name, form, Commas::Keep, help,
                [&values](const std::string& text) { values.push_back(text); });
    }

    void real(const std::string& name, const std::string& form, auto& value, const std::string& help)
    {
        add(name, form, help, [name, &value](const std::string& text) { value = realIn(name, text); });
    }

    template <class Integer>
    void integer(const std::string& name, auto& value, Integer lowest, Integer highest,
                 const std::string& help)
    {
        add(name, "N", help, [=, &value](const std::string& text) {
            value = static_cast<Integer>(integerIn(name, text, lowest, highest));
        });
    }

    template <class Value>
    void choice(const std::string& name, Value& value, const std::string& help)
    {
        using Enum = typename decltype(std::optional(value))::value_type;
        const auto names = enumNames(Enum{});
        addChoice(name, {names.begin(), names.end()}, help,
                  [&value](const std::string& text) { value = enumNamed<Enum>(text).value(); });
    }

    /// Only those that are given end up in `values`.
    void settings(const std::vector<Setting>& settings, SettingValues& values,
                  const std::set<std::string>& only = {})
    {
        addSettings(
            settings, [&values](SettingValues given) { values.merge(given); }, only);
    }

    static double realIn(const std::string& name, const std::string& text);

private:
    static std::int64_t integerIn(const std::string& name, const std::string& text, std::int64_t lowest,
                                  std::int64_t highest);

    CLI::App& m_command;
};

/// A subcommand is one file, and an entry in the list in command_line.cpp.
struct Command {
    /// `Arguments` has `declare(Options&)`, and a member for the `--json` that every subcommand takes.
    /// `action` throws the project's errors.
    template <class Arguments>
    Command(std::string name, std::string summary, ExitCode (*action)(const Arguments&))
        : name(std::move(name)), summary(std::move(summary))
    {
        const auto arguments = std::make_shared<Arguments>();
        declare = [arguments](Options& options) {
            arguments->declare(options);
            options.flag("--json", arguments->json, "Print the result as JSON");
        };
        run = [arguments, action] { return action(*arguments); };
    }

    std::string name;
    std::string summary;
    std::function<void(Options&)> declare;
    std::function<ExitCode()> run;
};

/// Parses the arguments, and runs the subcommand that they name.
ExitCode runCommandLine(int argc, const char* const* argv);

/// What the program does without a subcommand.
ExitCode openWindow(const std::vector<std::string>& paths);

} // namespace astarscope::app
