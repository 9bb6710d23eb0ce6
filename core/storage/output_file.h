#pragma once

#include <filesystem>
#include <string_view>

namespace astarscope {

/// A file being written, which replaces what was at its path only if it is committed.
/// Failures throw FileError, with the path and the system's reason.
class OutputFile {
public:
    enum class Visibility {
        /// It is written beside its path, and renamed by commit().
        WhenComplete,
        /// It grows at its path, for others to follow. Until commit(), a file that was there waits beside
        /// it with ".previous" added to its name, which is also where a crash leaves it.
        WhileGrowing,
    };

    explicit OutputFile(const std::filesystem::path& path, Visibility visibility = Visibility::WhenComplete);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail(int error) const;
    void create(Visibility visibility, bool replaces);
    void rollBack() noexcept;

    std::filesystem::path m_name;     ///< As the user gave it.
    std::filesystem::path m_target;   ///< With links followed.
    std::filesystem::path m_draft;    ///< Renamed to the target on success, and removed on failure.
    std::filesystem::path m_previous; ///< Removed on success, and renamed to the target on failure.
    int m_descriptor = -1;
};

/// With any parents that it lacks.
void createFolder(const std::filesystem::path& path);

void writeFile(const std::filesystem::path& path, std::string_view content);

} // namespace astarscope
