#include "core/formats/arrays/cell_values.h"
#include "core/formats/arrays/npz.h"
#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {

using namespace std::string_literals;

class NumpyTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryNumericType()
    {
        QCOMPARE(NpyArray(npy("|b1", "(2,)", "\1\0"s)).values<int>(), (std::vector{1, 0}));
        QCOMPARE(NpyArray(npy(">i2", "(2L,)", "\xff\xfe\1\0"s)).values<int>(), (std::vector{-2, 256}));
        QCOMPARE(NpyArray(npy("<u4", "()", "\xff\xff\xff\xff"))[0], 4294967295.0);
        QCOMPARE(NpyArray(npy("<f2", "(2,)", "\0\x3e\0\xc0"s)).values<double>(), (std::vector{1.5, -2.0}));
        QCOMPARE(NpyArray(npy(">f8", "(1,)", "\x3f\xf8\0\0\0\0\0\0"s))[0], 1.5);
    }

    void readsFortranOrder()
    {
        QCOMPARE(NpyArray(npy("|u1", "(2, 3)", "\1\4\2\5\3\6", true)).values<int>(),
                 (std::vector{1, 2, 3, 4, 5, 6}));
    }

    void refusesWhatIsNotAWholeNumericArray()
    {
        const auto errorOf = [](const std::string& bytes) {
            return messageOf<InputError>([&] { NpyArray{bytes}; });
        };
        VERIFY_CONTAINS(errorOf("1,2,3\n4,5,6\n7,8,9\n"), "not a NumPy");
        VERIFY_CONTAINS(errorOf(npy("|O", "(1,)", "pickle")), "'|O'");
        VERIFY_CONTAINS(errorOf(npy("<f4", "(2, 2)", "12345678")), "cut off");
        VERIFY_CONTAINS(errorOf(npy("|u1", "(4294967296, 4294967296)", "")), "cut off");
        VERIFY_CONTAINS(errorOf(npy("|u1", "(1,)", "1").substr(0, 30)), "inside its header");
    }

    void archivesReadBackAndNoticeDamage()
    {
        const Sandbox folder;
        const std::vector<float> values{0.5F, -1, 3, 4, 5, 6};
        std::string bytes = encodeNpz(
            {{"grid", NpyArray({2, 3}, values)}, {"none", NpyArray({0}, std::vector<std::int32_t>())}});
        const NpzArrays arrays = readNpz(folder.write("a.npz", bytes));
        QCOMPARE(arrays.at("grid").values<float>(), values);
        QCOMPARE(arrays.at("grid").shape(), (Shape{2, 3}));
        QCOMPARE(arrays.at("none").size(), 0);

        VERIFY_CONTAINS(messageOf<InputError>([&] { readNpz(folder.write("b.npz", bytes.substr(0, 100))); }),
                        "cut off");
        bytes[80] ^= 1;
        VERIFY_CONTAINS(messageOf<InputError>([&] { readNpz(folder.write("c.npz", bytes)); }), "damaged");
    }

    void costMapsAreCheckedCellByCell()
    {
        const Sandbox folder;
        const auto errorOf = [&](const Shape& shape, double last) {
            const auto path =
                folder.write("cost.npy", NpyArray(shape, std::vector<double>{1, 1, 1, 1, 0, last}).content());
            return messageOf<InputError>([&] { readCostMap(path, OccupancyMap({3, 2}, Cell::Free)); });
        };
        QCOMPARE(errorOf({1, 1, 2, 3}, 1e30), "");
        VERIFY_CONTAINS(errorOf({3, 2}, 1), "shape (3, 2), but the map needs (2, 3)");
        VERIFY_CONTAINS(errorOf({2, 3}, NAN), "cost.npy: the cost at 2,1 is NaN");
        VERIFY_CONTAINS(errorOf({2, 3}, -1e-60), "negative");
        VERIFY_CONTAINS(errorOf({2, 3}, 1e300), "too large for float32");
        VERIFY_CONTAINS(errorOf({2, 3}, INFINITY), "the cost at 2,1 is infinite");
        QCOMPARE(readCostMap(folder / "cost.npy", searchFromText({"...", "..#"}).map),
                 (std::vector<float>{1, 1, 1, 1, 0, 0}));
    }
};

static const bool registered = registerSuite<NumpyTest>();

} // namespace astarscope::test

#include "numpy_test.moc"
