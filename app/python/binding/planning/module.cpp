// astarscope._planning, which only the package itself uses. Its types are in astarscope/_planning.pyi.

#include "app/python/binding/errors.h"
#include "app/python/binding/planning/datasets.h"
#include "app/python/binding/planning/evaluation.h"
#include "core/base/text.h"
#include "core/maps/planning_arrays.h"
#include "core/settings/setting.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace astarscope::python {
namespace {

using namespace nb::literals;

void define(nb::module_& planning)
{
    nb::register_exception_translator(translateError);
    nameOptionsBy([](std::string_view key, std::string_view value) {
        return key == "force" ? std::string("force=True")
                              : concat("`", key, value.empty() ? "" : "=", value, "`");
    });

    nb::class_<OwnPlanner>(planning, "OwnPlanner")
        .def(nb::init<std::string, decltype(OwnPlanner::ask), bool, double>(), "name"_a, "ask"_a,
             "gives_heuristic"_a, "g_ratio"_a);
    using Path = std::optional<std::filesystem::path>;
    nb::class_<EvaluationFiles>(planning, "EvaluationFiles")
        .def(nb::init<Path, Path, std::size_t, bool>(), "rows"_a.none(), "runs"_a.none(), "most_runs"_a,
             "force"_a);
    planning.def("evaluate", evaluate, "planner"_a, "maps"_a.none(), "moves"_a, "files"_a);

    planning.def("planning_arrays", planningArrays, "maps"_a, "goals"_a.none(), "splits"_a.none(), "moves"_a);
    planning.def("check_archive_may_replace", checkPlanningArchiveMayReplace, "path"_a);
    planning.attr("archive_mark") = nb::bytes(planningArchiveMark.data(), planningArchiveMark.size());
}

} // namespace

} // namespace astarscope::python

NB_MODULE(_planning, planning)
{
    astarscope::python::define(planning);
}
