#include "core/formats/arrays/npz.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

HostBatch batchIn(const NpzArrays& arrays)
{
    const Shape& shape = arrays.at("free").shape();
    HostBatch batch{.size = checkedGridSize(shape[2], shape[1]),
                    .passable = arrays.at("free").values<std::uint8_t>(),
                    .cost = arrays.at("cost").values<float>(),
                    .upstream = arrays.at("upstream").values<float>()};
    const auto starts = arrays.at("start").values<std::int32_t>();
    const auto goals = arrays.at("goal").values<std::int32_t>();
    for (std::size_t i = 0; i < starts.size(); i += 2)
        batch.endpoints.push_back({{starts[i], starts[i + 1]}, {goals[i], goals[i + 1]}});
    return batch;
}

} // namespace

/// Compares with outputs of the published Neural A* implementation.
class OracleTest : public QObject {
    Q_OBJECT

private slots:
    void matchesThePublishedCode_data()
    {
        const QDir folder(referencePath("oracle/search").c_str());
        if (!folder.exists())
            QSKIP("There is no ../shared/oracle/search beside the checkout");
        QTest::addColumn<QString>("path");
        QTest::addColumn<bool>("isDense");
        for (const QFileInfo& file : folder.entryInfoList({"*.npz"})) {
            QTest::addRow("%s, sparse", qPrintable(file.baseName())) << file.filePath() << false;
            QTest::addRow("%s, dense", qPrintable(file.baseName())) << file.filePath() << true;
        }
    }

    void matchesThePublishedCode()
    {
        QFETCH(QString, path);
        QFETCH(bool, isDense);
        const NpzArrays arrays = readNpz(path.toStdString());
        const bool isLong =
            arrays.at("order").size() * arrays.at("free").shape()[1] * arrays.at("free").shape()[2] > 500'000;
        if (isDense && isLong && !testsOnCpu() && qEnvironmentVariableIsEmpty("ASTARSCOPE_TEST_THOROUGH"))
            QSKIP("Slow on the stand-in; set ASTARSCOPE_TEST_THOROUGH=1 to run it");
        const Solution solution =
            solveForTest(batchIn(arrays), {.engine = isDense ? Engine::Dense : Engine::Sparse,
                                           .gRatio = arrays.at("g_ratio")[0],
                                           .maxSteps = static_cast<std::int32_t>(arrays.at("max_steps")[0]),
                                           .horizon = Horizon::Batch,
                                           .saveForBackward = true});
        const auto orders = arrays.at("order").values<std::int32_t>();
        const auto steps = arrays.at("steps").values<std::int32_t>();
        for (int map = 0; map < std::ssize(steps); ++map) {
            const auto first = orders.begin() + map * arrays.at("order").shape()[1];
            QCOMPARE(solution.traces[map].order, std::vector(first, first + steps[map]));
            QCOMPARE(solution.statuses[map] == SearchStatus::Found, arrays.at("solved")[map] != 0);
        }
        QCOMPARE(solution.histories, arrays.at("history").values<std::uint8_t>());
        QCOMPARE(solution.paths, arrays.at("path").values<std::uint8_t>());
        const double error = relativeError(solution.gradient, arrays.at("grad").values<double>());
        qInfo("relative error of the gradient: %.1e", error);
        VERIFY_AT_MOST(error, isDense ? 1e-4 : 1e-6);
    }
};

static const bool registered = registerSuite<OracleTest>();

} // namespace astarscope::test

#include "oracle_test.moc"
