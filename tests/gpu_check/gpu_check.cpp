// Checks the CUDA code on real hardware. run.sh builds it, and runs each part in a process of its own, since
// a kernel that crashes takes the GPU away from its process.

#include "core/base/text.h"
#include "core/diagnostics/doctor.h"
#include "tests/gpu_check/checks.h"

#ifdef ASTARSCOPE_WRITES_RUNS
#include "core/records/record_json.h"
#endif

#include <fstream>
#include <iostream>

namespace astarscope::check {

void Bench::report(const CheckResult& result)
{
    isHealthy = isHealthy && result.passed;
    std::cout << toText(result) << '\n' << std::flush;
}

void Bench::attempt(const std::string& name, const std::function<void()>& work)
{
    try {
        work();
    } catch (const std::exception& error) {
        report({name, false, error.what()});
    }
}

void Bench::note(const std::string& line)
{
    std::cout << "        " << line << '\n' << std::flush;
}

RecordSink Bench::recorder(const std::string& name)
{
#ifdef ASTARSCOPE_WRITES_RUNS
    const auto file = std::make_shared<std::ofstream>(folder / name);
    file->exceptions(std::ios::failbit | std::ios::badbit);
    return [file](const std::vector<Record>& records) {
        for (const Record& record : records)
            *file << toJson(record).oneLine() << '\n';
        file->flush();
    };
#else
    report({name, false, "it is not written, for want of nlohmann/json; see ./dev gpu-pack"});
    return [](const std::vector<Record>& /*records*/) {};
#endif
}

std::string inMilliseconds(double seconds)
{
    return withDecimals(1e3 * seconds, 2) + " ms";
}

} // namespace astarscope::check

int main(int argc, char** argv)
{
    using namespace astarscope;
    const std::map<std::string, void (*)(check::Bench&)> parts{
        {"small", check::checkSmallCases},  {"searches", check::checkSearches},
        {"runs", check::recordSearches},    {"oom", check::checkRealOom},
        {"encoders", check::checkEncoders}, {"training", check::checkTraining}};
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 2 || !parts.contains(arguments[0])) {
        std::cerr << "usage: gpu_check small|searches|runs|oom|encoders|training FOLDER [--rehearse]\n";
        return 2;
    }
    try {
        // Only this GPU is checked, so that another one that cannot be used fails nothing.
        const std::unique_ptr<Device> gpu = chooseDevice("cuda").device;
        check::Bench bench{*gpu, arguments[1], arguments.back() == "--rehearse"};
        check::Bench::note(concat("On ", gpu->info().id, ", ", gpu->info().name, ", with ",
                                  formatBytes(gpu->memory().total), ", beside ", openCpu()->info().name));
        parts.at(arguments[0])(bench);
        check::Bench::note(bench.isHealthy ? "All of these checks passed" : "Some of these checks failed");
        return bench.isHealthy ? 0 : 1;
    } catch (const std::exception& error) {
        std::cout << "FAILED  " << error.what() << '\n';
        return 1;
    }
}
