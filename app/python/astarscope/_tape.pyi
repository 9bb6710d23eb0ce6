# Arrays are addresses in host memory. A word has 1 or 4 bytes. A log has two int32 for each change: its
# position, and the bits that flip.

def find_changes(before: int, after: int, words: int, word_bytes: int, log: int, room: int, most: int) -> int:
    """Logs as many changes as there is room for, and counts all. It may stop once it has passed `most`."""

def apply_changes(array: int, words: int, word_bytes: int, log: int, changes: int) -> None: ...
def trim_heap() -> None: ...
