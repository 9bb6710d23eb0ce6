#include "core/formats/models/encoder_finder.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/arrays/npy.h"
#include "core/formats/io/text_file.h"
#include "core/networks/encoders/encoder_plan.h"

#include <optional>
#include <set>

namespace astarscope {
namespace {

/// Lower is likelier: the weights that were trained before an average of them, and then where Lightning and
/// the published planner keep theirs.
int rankOf(const std::string& prefix)
{
    const std::string name = prefix.substr(prefix.rfind('/') + 1);
    return (mentionsAny(prefix, {"ema", "swa", "average", "averaged"}) ? 8 : 0) +
           (prefix.starts_with("state_dict/") ? 0 : 4) +
           (name == "planner.encoder."         ? 0
            : name == "encoder."               ? 1
            : mentionsAny(prefix, {"planner"}) ? 2
                                               : 3);
}

/// Every start of a convolution's name, by rank.
std::set<std::pair<int, std::string>> placesIn(const NamedTensors& tensors)
{
    constexpr int deepest = 12;
    std::set<std::pair<int, std::string>> places;
    for (const auto& [name, tensor] : tensors) {
        std::size_t length = 0;
        for (int depth = 0; depth < deepest && tensor.shape.size() == 4; ++depth) {
            places.emplace(rankOf(name.substr(0, length)), name.substr(0, length));
            length = name.find_first_of("./", length) + 1;
        }
    }
    return places;
}

/// DataParallel and torch.compile add to the names of whichever part they wrap.
std::string withoutWrappers(std::string name)
{
    for (const std::string_view wrapper : {"._orig_mod.", ".module."}) {
        if (const std::size_t place = name.find(wrapper); place != std::string::npos)
            name.erase(place, wrapper.size() - 1);
    }
    return name;
}

std::string describe(const NamedTensors& tensors)
{
    std::vector<std::string> names;
    for (const auto& [name, tensor] : tensors)
        names.push_back(concat(name, " ", toText(tensor.shape)));
    return names.empty() ? "it holds no floating-point tensor" : concat("it holds ", listOf(names));
}

} // namespace

NamedTensors stateDictAt(const NamedTensors& tensors, const std::string& prefix)
{
    NamedTensors inside;
    for (auto entry = tensors.lower_bound(prefix); entry != tensors.end() && entry->first.starts_with(prefix);
         ++entry) {
        if (entry->first.find('/', prefix.size()) == std::string::npos)
            inside[withoutWrappers(entry->first.substr(prefix.size()))] = entry->second;
    }
    return inside;
}

Model findEncoder(const NamedTensors& tensors)
{
    const auto encoderAt = [&](const std::string& prefix) -> std::optional<Model> {
        const NamedTensors inside = stateDictAt(tensors, prefix);
        try {
            const std::optional<Architecture> architecture = architectureOf(inside);
            return architecture ? std::optional(Model::withTensors(*architecture, inside)) : std::nullopt;
        } catch (const InputError& error) {
            // A spoilt encoder is reported, and never replaced in silence by a less likely one.
            throw InputError(concat(prefix.empty() ? "" : concat("under '", prefix, "', "), error.what()));
        }
    };
    std::optional<Model> found;
    std::pair<int, std::string> foundAt;
    for (const auto& place : placesIn(tensors)) {
        if (found && place.first > foundAt.first)
            break;
        std::optional<Model> model = encoderAt(place.second);
        if (model && found &&
            (model->parameters != found->parameters || model->statistics != found->statistics))
            throw InputError(concat("it holds different encoders under '", foundAt.second, "' and '",
                                    place.second, "'; save the one that you mean by itself"));
        if (model) {
            found = std::move(model);
            foundAt = place;
        }
    }
    if (!found)
        throw InputError(concat(unknownTensors, "; ", describe(tensors)));
    return std::move(*found);
}

} // namespace astarscope
