#pragma once

#include "core/storage/pickle.h"

namespace astarscope {

/// A dictionary in a snapshot. A key that is missing or of the wrong kind is an InputError that names it.
class PickledRecord {
public:
    /// `what` is like "a segment".
    PickledRecord(const Pickle& pickle, Pickle::Object dictionary, std::string_view what);

    std::optional<Pickle::Object> find(std::string_view key) const;

    /// From 0 to `most`.
    std::int64_t number(std::string_view key, std::int64_t most) const;
    std::int64_t numberOr(std::int64_t ifMissing, std::string_view key, std::int64_t most) const;
    /// No more of it than is worth showing.
    std::string_view text(std::string_view key) const;
    /// Empty if it is missing.
    std::span<const Pickle::Object> list(std::string_view key) const;

private:
    [[noreturn]] void fail(std::string_view key, std::string_view expected) const;

    const Pickle& m_pickle;
    std::span<const Pickle::Object> m_items;
    std::string_view m_what;
};

} // namespace astarscope
