"""Prepares the text of a song for the parser: in capitals, without spaces, with macros inserted.

A prepared text has a cell for each character. Its low byte is the character, and the rest is the
offset at which that character stands in the original text. A cell with the character 0 follows.
"""

from retrovm.devices.base import Layout, Record, with_fields
from retrovm.devices.score import MAX_EXPANDED
from retrovm.memory import Memory

MAX_MACRO_DEPTH = 16
CELL = 4
SPACES = b" \t\n\v\f\r"
OPEN, CLOSE, EQUALS = b"{}="
NOWHERE = -1


@with_fields
class TrieNode(Record):
    """A letter of a name. With a trie, many macros do not make each one slow to find."""

    letter: int
    first_child: int  # the address of a node, or NOWHERE
    next_sibling: int  # likewise
    body: int  # the address of the text of the macro whose name ends here, or NOWHERE
    body_end: int


@with_fields
class Trie(Record):
    newest_node: int  # its address


def original_offset(memory: Memory, at: int) -> int:
    return memory.get(at) >> 8


class Expander:
    """It works in areas of `memory` that it takes from `layout`. An `at` is a cell's address."""

    def __init__(self, memory: Memory, layout: Layout, longest_text: int) -> None:
        self.memory = memory
        text_bytes = CELL * (max(longest_text, MAX_EXPANDED) + 1)
        self._whole = layout.area("whole", CELL * (longest_text + 1), "The text with definitions")
        self._front = layout.area("front", text_bytes, "The text without them")
        self._back = layout.area("back", text_bytes, "The same, after every other round of macros")
        self._trie = layout.area("trie", Trie.size(), "The names of the macros")
        self._root = layout.area("nodes", TrieNode.size() * (longest_text + 1), "Its nodes")

    def expand(self, source: Memory, address: int, length: int) -> tuple[int, int]:
        """The start and end of the prepared text.

        A macro that is unknown, too deep or too long leaves a brace, which the parser refuses.
        """
        start = self._whole
        end, has_macros = self._read(source, address, length)
        if has_macros:
            start, end = self._front, self._take_out_definitions(end)
            for _ in range(MAX_MACRO_DEPTH):
                if self._next_use(start, end) == (end, end):
                    break
                start, end = self._insert_macros(start, end)
        self.memory.set(end, length << 8)
        return start, end

    def _read(self, source: Memory, address: int, length: int) -> tuple[int, bool]:
        """Gives the end of the whole text, and whether it has a brace."""
        end, has_macros = self._whole, False
        for offset in range(length):
            character = source.get_byte(address + offset)
            if character in SPACES:
                continue
            if ord("a") <= character <= ord("z"):
                character += ord("A") - ord("a")
            elif character == OPEN:
                has_macros = True
            self.memory.set(end, offset << 8 | character)
            end += CELL
        return end, has_macros

    def _take_out_definitions(self, end: int) -> int:
        """Learn each `{NAME=BODY}`, and copy all else to the front. Gives the copy's end."""
        self._make_node(self._root, 0, NOWHERE)
        to = self._front
        at = copied = self._whole
        while at < end:
            if self.memory.get_byte(at) == OPEN:
                name_end = self._name_end(at + CELL, end)
                if (body_end := self._body_end(name_end, end)) != NOWHERE:
                    node = self._add_name(at + CELL, name_end)
                    node.body, node.body_end = name_end + CELL, body_end
                    to = self._append(copied, at, to)
                    at, copied = body_end, body_end + CELL
            at += CELL
        return self._append(copied, end, to)

    def _name_end(self, at: int, end: int) -> int:
        while at < end and self.memory.get_byte(at) not in (OPEN, CLOSE, EQUALS):
            at += CELL
        return at

    def _body_end(self, at: int, end: int) -> int:
        """The last brace of `=BODY}`, or NOWHERE. A body may use macros, but not define them."""
        if at == end or self.memory.get_byte(at) != EQUALS:
            return NOWHERE
        while at < end:
            character = self.memory.get_byte(at)
            if character == CLOSE:
                return at
            if character == OPEN:
                at = self._name_end(at + CELL, end)
                if at == end or self.memory.get_byte(at) != CLOSE:
                    break
            at += CELL
        return NOWHERE

    def _next_use(self, start: int, end: int) -> tuple[int, int]:
        """The first two braces with none between them that open and close, or `end` twice."""
        opening = NOWHERE
        for at in range(start, end, CELL):
            character = self.memory.get_byte(at)
            if character == OPEN:
                opening = at
            elif character == CLOSE and opening != NOWHERE:
                return opening, at
        return end, end

    def _insert_macros(self, start: int, end: int) -> tuple[int, int]:
        """Replace each use by its body. Gives the new text, or only the brace of a bad use."""
        new_start = to = self._back if start == self._front else self._front
        limit = new_start + CELL * MAX_EXPANDED
        opening, closing = self._next_use(start, end)
        while opening < end:
            body, body_end = self._find_body(opening + CELL, closing)
            next_opening, next_closing = self._next_use(closing + CELL, end)
            size = (opening - start) + (body_end - body) + (next_opening - closing - CELL)
            if body == NOWHERE or to + size > limit:
                return opening, opening + CELL
            to = self._append(start, opening, to)
            to = self._append(body, body_end, to)
            to = self._append(closing + CELL, next_opening, to)
            start, opening, closing = next_opening, next_opening, next_closing
        return new_start, to

    def _append(self, start: int, end: int, to: int) -> int:
        self.memory.copy(start, end - start, to)
        return to + end - start

    def _add_name(self, start: int, end: int) -> TrieNode:
        """Gives the node of that name, which may be there already."""
        parent = self._root
        for at in range(start, end, CELL):
            letter = self.memory.get_byte(at)
            child = self._child(parent, letter)
            if child == NOWHERE:
                child = Trie.at(self.memory, self._trie, 0).newest_node + TrieNode.size()
                self._make_node(child, letter, self._node(parent).first_child)
                self._node(parent).first_child = child
            parent = child
        return self._node(parent)

    def _make_node(self, address: int, letter: int, next_sibling: int) -> None:
        node = self._node(address)
        node.letter, node.next_sibling = letter, next_sibling
        node.first_child = node.body = node.body_end = NOWHERE
        Trie.at(self.memory, self._trie, 0).newest_node = address

    def _find_body(self, start: int, end: int) -> tuple[int, int]:
        """The start and end of the body of the macro of that name, or NOWHERE twice."""
        address = self._root
        for at in range(start, end, CELL):
            address = self._child(address, self.memory.get_byte(at))
            if address == NOWHERE:
                return NOWHERE, NOWHERE
        node = self._node(address)
        return node.body, node.body_end

    def _child(self, parent: int, letter: int) -> int:
        child = self._node(parent).first_child
        while child != NOWHERE and self._node(child).letter != letter:
            child = self._node(child).next_sibling
        return child

    def _node(self, address: int) -> TrieNode:
        return TrieNode.at(self.memory, address, 0)
