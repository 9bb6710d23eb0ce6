#include "core/memory/workspace.h"

#include "core/memory/buffer.h"
#include "core/memory/size_rules.h"

#include <algorithm>

namespace astarscope {

struct Workspace::Chunk {
    Buffer<std::byte> memory;
    std::size_t used = 0;

    std::size_t room() const { return memory.size() - used; }
};

std::shared_ptr<void> Workspace::carve(std::size_t bytes)
{
    constexpr std::int64_t alignment = 256;
    constexpr std::size_t smallestChunk = 4 * kibibyte;
    if (bytes == 0)
        return {};
    bytes = roundUp(static_cast<std::int64_t>(bytes), alignment);

    const std::shared_ptr<Chunk> roomiest = m_roomiest.lock();
    std::shared_ptr<Chunk> chunk = roomiest;
    if (!chunk || chunk->room() < bytes) {
        chunk = std::make_shared<Chunk>();
        chunk->memory = Buffer<std::byte>(m_allocator, std::max(bytes, smallestChunk), Owner::Workspace);
    }
    void* const piece = chunk->memory.data() + chunk->used;
    chunk->used += bytes;
    if (!roomiest || chunk->room() > roomiest->room())
        m_roomiest = chunk;
    return {chunk, piece};
}

} // namespace astarscope
