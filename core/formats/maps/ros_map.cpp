#include "core/formats/maps/ros_map.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/io/text_file.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/ros_thresholds.h"
#include "core/storage/input_file.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstdlib>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostBytes = 64 << 10;

enum class RosMode { Trinary, Scale, Raw };

constexpr Names<3> enumNames(RosMode)
{
    return {"trinary", "scale", "raw"};
}

struct RosYaml {
    std::filesystem::path image; ///< Where it was found.
    double resolution = 0;
    Metres origin;
    double yaw = 0;
    bool negate = false;
    RosThresholds thresholds;
    RosMode mode = RosMode::Trinary;
    std::vector<std::string> warnings;
};

YAML::Node load(std::string text)
{
    if (text.size() > mostBytes)
        throw InputError(concat("it is past the limit of ", formatBytes(mostBytes), " for a ROS map's YAML"));
    std::ranges::replace(text, '\t', ' '); // YAML forbids indenting with tabs; editors do not.
    try {
        const YAML::Node root = YAML::Load(text);
        if (root.IsMap())
            return root;
    } catch (const YAML::Exception& error) {
        throw InputError(concat("line ", error.mark.line + 1, ": this is not valid YAML: ", error.msg));
    }
    throw InputError("this is not a ROS map's YAML, which has lines like 'image: map.pgm'");
}

YAML::Node required(const YAML::Node& root, const std::string& key, std::string_view example)
{
    const YAML::Node value = root[key];
    if (!value || value.IsNull())
        throw InputError(
            concat("it has no ", key, "; a ROS map needs a line like '", key, ": ", example, "'"));
    return value;
}

/// Not by yaml-cpp, whose numbers follow the locale.
double numberIn(const YAML::Node& node, std::string_view what)
{
    const auto number = parseNumber(node.Scalar());
    if (!number || !std::isfinite(*number))
        throw InputError(concat("its ", what, ", ", excerpt(node.Scalar()), ", is not a number like 0.5"));
    return *number;
}

float thresholdIn(const YAML::Node& root, const std::string& key, float usual, RosYaml& yaml)
{
    const double value = numberIn(required(root, key, toText(usual)), key);
    if (value < 0 || value > 1)
        yaml.warnings.push_back(
            concat("its ", key, " is ", value, ", but should be a fraction like ", usual));
    return static_cast<float>(std::clamp(value, -1e9, 1e9));
}

void readOrigin(const YAML::Node& origin, RosYaml& yaml)
{
    if (!origin.IsSequence() || origin.size() != 3)
        throw InputError("its origin is not three numbers like [-10.5, 2.0, 0.0]: x, y and yaw");
    yaml.origin = {numberIn(origin[0], "origin's x"), numberIn(origin[1], "origin's y")};
    // Some savers write this for a map whose orientation was never set.
    if (const std::string yaw = lowerCase(origin[2].Scalar());
        yaw == ".nan" || yaw == "-.nan" || std::isnan(parseNumber(yaw).value_or(0))) {
        yaml.warnings.push_back(concat("its yaw is ", excerpt(yaw), ", which is taken as 0"));
        return;
    }
    yaml.yaw = numberIn(origin[2], "origin's yaw");
    if (yaml.yaw != 0)
        yaml.warnings.push_back(concat("positions in metres are turned by its yaw of ", yaml.yaw,
                                       ", which Nav2's costmaps ignore"));
}

bool negateIn(const YAML::Node& node)
{
    if (const auto number = parseNumber(node.Scalar()); number && std::isfinite(*number))
        return *number != 0;
    if (bool value = false; YAML::convert<bool>::decode(node, value))
        return value;
    throw InputError(concat("its negate, ", excerpt(node.Scalar()), ", is not 0, 1, true or false"));
}

RosMode modeIn(const YAML::Node& node)
{
    if (!node || node.IsNull())
        return RosMode::Trinary;
    if (const auto mode = enumNamed<RosMode>(lowerCase(node.Scalar())))
        return *mode;
    throw InputError(concat("its mode, ", excerpt(node.Scalar()), ", is not trinary, scale or raw"));
}

/// Savers write the path as it was typed, which often holds only from where they were run.
void findImage(const YAML::Node& root, const fs::path& folder, RosYaml& yaml)
{
    const std::string name = required(root, "image", "map.pgm").Scalar();
    const fs::path stated = folder / name;
    std::vector<fs::path> places{stated, folder / portablePath(name), folder / portablePath(name).filename()};
    if (const char* const home = std::getenv("HOME"); home && name.starts_with("~/"))
        places.push_back(fs::path(home) / name.substr(2));
    const auto found = std::ranges::find_if(places, isFile);
    if (found == places.end())
        throw InputError(concat("its image is missing: there is no file ", stated.string()));
    yaml.image = *found;
    if (found != places.begin())
        yaml.warnings.push_back(concat("there is no ", stated.string(),
                                       ", where ROS would look for its image; ", found->string(),
                                       " was read instead"));
}

RosYaml parseRosYaml(std::string text, const fs::path& folder)
{
    const YAML::Node root = load(std::move(text));
    RosYaml yaml;
    findImage(root, folder, yaml);
    yaml.resolution = numberIn(required(root, "resolution", "0.05"), "resolution");
    if (yaml.resolution <= 0)
        throw InputError(concat("its resolution, ", yaml.resolution, " metres a cell, is not above 0"));
    readOrigin(required(root, "origin", "[0.0, 0.0, 0.0]"), yaml);
    yaml.negate = negateIn(required(root, "negate", "0"));
    constexpr RosThresholds usual;
    yaml.thresholds = {thresholdIn(root, "occupied_thresh", usual.occupied, yaml),
                       thresholdIn(root, "free_thresh", usual.free, yaml)};
    if (yaml.thresholds.free > yaml.thresholds.occupied)
        yaml.warnings.emplace_back("its free_thresh is above its occupied_thresh; what passes both is free");
    yaml.mode = modeIn(root["mode"]);
    return yaml;
}

/// Turns the greys of an image into cells.
struct RosRule {
    const RosYaml& yaml;
    int white;
    std::optional<double> threshold;

    Cell operator()(int grey) const
    {
        if (yaml.mode == RosMode::Raw) {
            const double occupancy = occupancyOf(grey);
            return threshold && occupancy <= 100 ? cellByThreshold(1 - occupancy / 100, *threshold)
                                                 : cellOfOccupancy(occupancy);
        }
        if (threshold)
            return cellByThreshold(yaml.negate ? 1 - brightnessOf(grey) : brightnessOf(grey), *threshold);
        return yaml.mode == RosMode::Scale ? yaml.thresholds.scale(darknessOf(grey))
                                           : yaml.thresholds.trinary(darknessOf(grey));
    }

    /// Of a grey that is graded, from 0 to 100.
    double occupancyOf(int grey) const
    {
        return yaml.mode == RosMode::Raw ? std::round(255.0 * grey / white)
                                         : yaml.thresholds.occupancyOf(darknessOf(grey));
    }

    std::string description() const
    {
        const bool negates = yaml.negate && yaml.mode != RosMode::Raw;
        if (threshold)
            return concat(describeThreshold(*threshold), negates ? ", after negating" : "");
        if (yaml.mode == RosMode::Raw)
            return "Nav2's raw mode: grey 0 is free, 100 is a wall, between is graded, and above is unknown";
        return concat("Nav2's ", nameOf(yaml.mode), " mode: a ", negates ? "brightness" : "darkness",
                      " of at least ", yaml.thresholds.occupied, " is a wall, at most ", yaml.thresholds.free,
                      " is free, and between is ", yaml.mode == RosMode::Scale ? "graded" : "unknown");
    }

    float brightnessOf(int grey) const { return static_cast<float>(grey) / static_cast<float>(white); }
    float darknessOf(int grey) const { return yaml.negate ? brightnessOf(grey) : 1 - brightnessOf(grey); }
};

void warnIfUnknownGreyIsFree(const GreyImage& image, const RosYaml& yaml, MapReading& reading)
{
    const int grey = rosUnknownGrey * image.white() / 255;
    if (yaml.negate || image.white() % 255 != 0 || RosRule{yaml, image.white()}(grey) != Cell::Free)
        return;
    if (const std::int64_t cells = image.histogram().at(grey); cells > 0)
        reading.warnings.push_back(concat("its free_thresh of ", yaml.thresholds.free, " turns ",
                                          counted(cells, "cell"), " of grey ", rosUnknownGrey,
                                          ", which map savers write for unknown, into free space; ",
                                          RosThresholds().free, " keeps them unknown"));
}

MapReading classify(const GreyImage& image, const RosYaml& yaml, const MapOptions& options)
{
    using enum GreyImage::Transparency;
    const RosRule rule{yaml, image.white(), options.threshold};
    const bool usesAlpha = image.hasTransparency() && yaml.mode != RosMode::Raw;
    MapReading reading{
        .map = image.toMap(rule, usesAlpha ? IsUnknown : IsIgnored),
        .format = concat("ROS map of ", yaml.image.filename().string(), " (", image.format(), ")"),
        .rule = concat(rule.description(), usesAlpha ? "; transparent is unknown" : ""),
        .warnings = yaml.warnings,
        .frame = WorldFrame{image.size(), {yaml.resolution, yaml.resolution}, yaml.origin, yaml.yaw},
    };
    if (options.gradedCost)
        addGradedCosts(reading.map, options, [&, greys = image.greys()](std::int32_t cell) {
            return rule.occupancyOf(greys[cell]);
        });
    if (!options.threshold)
        warnIfUnknownGreyIsFree(image, yaml, reading);
    if (image.isLossy() && reading.map.count(Cell::Unknown) > 0)
        reading.warnings.push_back(lossyImageWarning());
    return reading;
}

} // namespace

bool hasYamlExtension(const fs::path& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".yaml" || extension == ".yml";
}

bool hasImageKey(std::string_view text)
{
    for (Lines lines(text.substr(0, mostBytes)); const auto line = lines.next();) {
        if (trimmed(*line).starts_with("image:"))
            return true;
    }
    return false;
}

MapReading readRosMap(std::string text, const fs::path& folder, const MapOptions& options)
{
    const RosYaml yaml = parseRosYaml(std::move(text), folder);
    checkMapOptions(options, 1);
    MapReading reading = namingFile(yaml.image, [&] {
        return classify(GreyImage(readFile(yaml.image, mostMapFileBytes)), yaml, options);
    });
    return adjusted(std::move(reading), options);
}

std::optional<fs::path> imageNamedBy(const fs::path& yaml)
{
    try {
        RosYaml found;
        findImage(load(decodeText(readFile(yaml, mostBytes))), yaml.parent_path(), found);
        return found.image;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<fs::path> yamlBeside(const fs::path& image)
{
    std::vector<fs::path> candidates;
    for (const char* extension : {".yaml", ".yml", ".YAML", ".YML"})
        candidates.push_back(fs::path(image).replace_extension(extension));
    // Under another name it is sought only in a small folder, or reading a large one would take quadratic
    // time.
    constexpr int mostEntries = 32;
    std::error_code error;
    fs::directory_iterator entry(image.parent_path() / ".", error);
    for (int seen = 0; !error && entry != fs::directory_iterator() && seen < mostEntries;
         entry.increment(error), ++seen) {
        if (hasYamlExtension(entry->path()))
            candidates.push_back(image.parent_path() / entry->path().filename());
    }
    for (const fs::path& yaml : candidates) {
        if (isFile(yaml) && equivalent(imageNamedBy(yaml).value_or(""), image, error))
            return yaml;
    }
    return std::nullopt;
}

} // namespace astarscope
