#include "core/formats/maps/reading_settings.h"

namespace astarscope {

const SettingTable<MapOptions>& readingSettings()
{
    static const auto all = [] {
        SettingTable<MapOptions> table;
        table.add({"values", "Values", "What the numbers in the map mean", "by the numbers"},
                  &MapOptions::values);
        table.add({"invert", "Invert", "Swap free cells and walls"}, &MapOptions::invert);
        table.add({"threshold",
                   "Threshold",
                   "The least brightness that is free, from 0 to 1; the rest is wall",
                   "by the format",
                   {0, 1}},
                  &MapOptions::threshold);
        table.add({.key = "unknown",
                   .label = "Unknown cells",
                   .help = "What unknown cells count as",
                   .choices = {"wall", "free"}},
                  &MapOptions::unknownIsFree);
        table.add({"resize", "Resize", "Scale to this width and height, keeping thin walls", "as stored"},
                  &MapOptions::resize);
        table.add({"graded-cost",
                   "Graded cost",
                   "A partly occupied cell costs 1 plus this times its occupancy, from 0 to 1",
                   "none",
                   {0, 1e6}},
                  &MapOptions::gradedCost);
        table.add({"tile",
                   "Tile",
                   "Read an image as a picture, with this many pixels across a cell",
                   "no picture",
                   {1, 64}},
                  &MapOptions::tile);
        table.add({"array", "Array", "Which array of an .npz", "the likeliest"}, &MapOptions::array);
        return table;
    }();
    return all;
}

} // namespace astarscope
