#pragma once

#include "core/diagnostics/self_check.h"
#include "core/records/records.h"

#include <filesystem>

namespace astarscope::check {

/// What every part works with. A rehearsal runs the same code on problems that the stand-in can manage.
struct Bench {
    Device& gpu;
    std::filesystem::path folder;
    bool isRehearsal = false;
    bool isHealthy = true;

    /// The first of these, or in a rehearsal the second.
    template <class T>
    T sized(const T& full, const T& small) const
    {
        return isRehearsal ? small : full;
    }
    GridSize usualSize() const { return sized<GridSize>({400, 200}, {20, 12}); }

    void report(const CheckResult& result);
    /// Runs one check, which may report several results. A failure in it does not end the part.
    void attempt(const std::string& name, const std::function<void()>& work);
    static void note(const std::string& line);
    /// Writes a job's records to a run file in the folder.
    RecordSink recorder(const std::string& name);
};

std::string inMilliseconds(double seconds);

void checkSmallCases(Bench& bench);
void checkSearches(Bench& bench);
void recordSearches(Bench& bench);
void checkRealOom(Bench& bench);
void checkEncoders(Bench& bench);
void checkTraining(Bench& bench);

} // namespace astarscope::check
