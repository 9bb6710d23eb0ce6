#include "core/device/devices.h"
#include "tests/gpu_check/convolution_check.h"
#include "tests/standin/standin.h"
#include "tests/support/suite.h"

namespace astarscope::test {

class CudaConvolutionTest : public QObject {
    Q_OBJECT

    static void check(const Convolution& convolution)
    {
        const CheckResult result = checkConvolution(*openGpu(0), convolution);
        QVERIFY2(result.passed, (result.name + ": " + result.detail).c_str());
    }

private slots:
    void directKernelsMatchThePlainOnesAtOddSizes_data()
    {
        QTest::addColumn<standin::Profile>("profile");
        QTest::newRow("usual") << standin::Profile{.multiprocessors = 2};
        QTest::newRow("Jetson TX2") << standin::jetsonTx2();
        QTest::newRow("one warp") << standin::Profile{.hiddenThreadLimit = 32};
        QTest::newRow("two warps") << standin::Profile{.hiddenThreadLimit = 64};
    }

    void directKernelsMatchThePlainOnesAtOddSizes()
    {
        QFETCH(const standin::Profile, profile);
        standin::reset(profile);
        for (const Convolution convolution :
             {Convolution{{1, 1, 1, 1}, 1}, Convolution{{2, 17, 33, 2}, 8}, Convolution{{1, 16, 32, 8}, 1},
              Convolution{{3, 3, 31, 9}, 7}, Convolution{{1, 35, 5, 20}, 12}, Convolution{{1, 2, 67, 12}, 17},
              Convolution{{1, 34, 66, 3}, 4}, Convolution{{1, 1, 1, 1}, 1, 1},
              Convolution{{2, 5, 7, 19}, 66, 1}, Convolution{{1, 3, 3, 67}, 3, 1}})
            check(convolution);
        QCOMPARE(standin::activity().matrixProducts, 0);
    }

    void aWatchdogCutsALargeConvolutionIntoLaunches()
    {
        const auto launchesOn = [](standin::Profile profile) {
            profile.hasCublas = false;
            standin::reset(profile);
            check({{9, 1, 1, 96}, 96});
            return standin::activity().launches;
        };
        QCOMPARE(launchesOn({}), 4);
        QCOMPARE(launchesOn({.watchdogMeetings = 200'000}), 7);
    }

    void wideLayersUseCublasOnlyWhereItWorks()
    {
        for (const standin::Profile& profile : std::vector<standin::Profile>{{},
                                                                             {.computeCapability = 90},
                                                                             {.hasCublas = false},
                                                                             {.cublasStarts = false},
                                                                             {.hasRoomForCublas = false}}) {
            standin::reset(profile);
            check({{2, 2, 3, 64}, 128});
            const bool works = profile.hasCublas && profile.cublasStarts && profile.hasRoomForCublas;
            QCOMPARE(standin::activity().matrixProducts, works ? 3 : 0);
        }
    }
};

static const bool registered = registerSuite<CudaConvolutionTest>();

} // namespace astarscope::test

#include "cuda_convolution_test.moc"
