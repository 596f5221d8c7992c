"""Picks a region of code around some hot addresses, and puts it in an order that suits wasm."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from retrovm.native.inlining import Inliner
from retrovm.native.layout import MAX_INLINED_DEPTH
from retrovm.native.profile import NOWHERE

MAX_NODES = 2500  # translating takes more than linear time, and the user waits for it
MAX_UNCHECKED = 60  # instructions between two tests of the budget
COSTLY_CYCLES = 2000


class Node(NamedTuple):
    """An instruction, as reached through the inlined calls that would return to these addresses."""

    address: int
    returns: tuple[int, ...] = ()


class Request(NamedTuple):
    seeds: Sequence[int]  # hottest first
    entries: Collection[int]  # those of them that native code has tried to reach
    elsewhere: Collection[int]  # the entries of other regions
    stops: Collection[int]
    targets: Collection[int]


class Region:
    """A successor is one of `nodes`, or is left to the interpreter, or lies in another region."""

    def __init__(self, inliner: Inliner, request: Request) -> None:
        self.inliner, self._request = inliner, request
        self._program = inliner.program
        self.successors: dict[Node, list[Node]] = {}
        self._entries = set(map(Node, request.entries))
        self._size = 0  # the nodes so far, counting each inlined routine whole from its call on
        self._explore()

        # The interpreter hands over where loops jump back to, and at seeds that no loop leads to.
        seeds = [node for node in map(Node, request.seeds) if node in self.successors]
        for (address, returns), successors in self.successors.items():
            self._entries.update(
                s for s in successors if not returns and not s.returns and s.address <= address
            )
        self._entries &= self.successors.keys()
        reached = set(self._search(sorted(self._entries)))
        for seed in seeds:
            if seed not in reached:
                self._entries.add(seed)
                reached.update(self._search([seed]))
        self.entries = sorted(self._entries)
        self.nodes = self._search(self.entries)
        self.index = {node: index for index, node in enumerate(self.nodes)}

        self.sources: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes):
            for successor in self.successors[node]:
                if successor in self.index:
                    self.sources[self.index[successor]].append(index)
        self.dispatched = {self.index[node] for node in self.entries}  # reached through a table
        self.loops = self._find_loops()
        self.needs, self.checked = self._plan_budget()

    def is_interpreted(self, node: Node) -> bool:
        return (
            node.address in self._request.stops
            or len(node.returns) > MAX_INLINED_DEPTH
            or self.inliner.is_last(node.address)
            or (bool(node.returns) and self.inliner.is_rare_call(node.address))
        )

    def guesses(self) -> dict[int, int]:
        """Where it expects each inlined computed call to go. A rare call is to go nowhere."""
        guesses = {}
        for node in self.nodes:
            for successor in self.successors[node]:
                if self._program[node.address].flow == "computed call":
                    guesses[node.address] = successor.address
                if successor.returns and self.inliner.is_rare_call(successor.address):
                    guesses[successor.address] = NOWHERE
        return guesses

    def _explore(self) -> None:
        request = self._request
        waiting = deque(map(Node, request.seeds))
        has_computed_jumps = self._follow(waiting)
        if has_computed_jumps:
            reached = filter(self.inliner.profile.was_reached, sorted(request.targets))
            self._follow(deque(map(Node, reached)))
        self._entries |= {
            node for node in self.successors if not node.returns and node.address in request.targets
        }

    def _follow(self, waiting: deque[Node]) -> bool:
        has_computed_jumps, was_reached = False, self.inliner.profile.was_reached
        while waiting:
            node = address, returns = waiting.popleft()
            is_outside = self._size >= MAX_NODES or address in self._request.elsewhere
            if node in self.successors or (is_outside and not returns) or self.is_interpreted(node):
                continue
            row = self._program[address]
            following, target = Node(address + 1, returns), Node(row.operand, returns)
            match row.flow:
                case "next":
                    successors = [following]
                case "branch":
                    successors = [target, following]
                case "jump":
                    successors = [target]
                case "call" | "computed call" if returns or self.inliner.inlines(address):
                    callee = self.inliner.callee(address)
                    assert callee is not None
                    successors = [Node(callee, (*returns, address + 1))]
                    if not returns:
                        self._size += self.inliner.size(callee)
                case "return" if returns:
                    successors = [Node(returns[-1], returns[:-1])]
                case "return" | "computed jump":
                    successors = []
                case "call" | "computed call" | "wait":
                    # The run comes back to the next instruction by way of the table of entries.
                    successors = [target] if row.flow == "call" else []
                    self._entries.update([*successors, following])
                    waiting.appendleft(following)
                case _:
                    raise NotImplementedError(row.flow)
            if row.flow in ("computed jump", "computed call") and not successors:
                has_computed_jumps = True
            self.successors[node] = successors
            if not returns:
                self._size += 1
            if row.flow == "call" and successors == [target] and not was_reached(row.operand):
                continue  # The routine is better translated once it has been seen to run.
            # Straight on first, so that a region that fills up has few loose ends.
            waiting.extendleft(successors[-1:])
            waiting.extend(successors[:-1])
        return has_computed_jumps

    def _search(self, roots: Iterable[Node]) -> list[Node]:
        """Depth first, in reverse postorder: only the edges that close a cycle then go back."""
        seen: set[Node] = set()
        order, path = [], [(Node(-1), iter(roots))]
        while path:
            for successor in path[-1][1]:
                if successor in self.successors and successor not in seen:
                    seen.add(successor)
                    path.append((successor, iter(self.successors[successor])))
                    break
            else:
                order.append(path.pop()[0])
        return order[-2::-1]

    def _find_loops(self) -> dict[int, int]:
        """First and last node of each wasm loop. Other ways back go through the table."""
        loops = {}
        for first in reversed(range(len(self.nodes))):
            ends = [source for source in self.sources[first] if source >= first]
            furthest_source = first
            for last in range(first, max(ends, default=-1) + 1):
                if last > first:
                    if last in self.dispatched or min(self.sources[last]) < first:
                        break
                    furthest_source = max(furthest_source, *self.sources[last])
                if last in ends and furthest_source <= last:
                    loops[first] = last
            if ends and loops.get(first) != max(ends):
                self.dispatched.add(first)
        return loops

    def _plan_budget(self) -> tuple[list[int], set[int]]:
        """From each node, the most cycles that can pass before a test; and where the tests are."""
        checked = self.dispatched | self.loops.keys()
        needs, lengths = [0] * len(self.nodes), [0] * len(self.nodes)
        for index in reversed(range(len(self.nodes))):
            node = self.nodes[index]
            later = (self.index.get(successor) for successor in self.successors[node])
            unchecked = [other for other in later if other is not None and other not in checked]
            cycles = self._program[node.address].cycles
            needs[index] = cycles + max((needs[other] for other in unchecked), default=0)
            lengths[index] = 1 + max((lengths[other] for other in unchecked), default=0)
            if lengths[index] > MAX_UNCHECKED or cycles > COSTLY_CYCLES:
                checked.add(index)
        return needs, checked
