package org.accrun.language.bytecode;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FlowGraphTest {
    /** Each word has the successors of one block, a digit each. */
    private static FlowGraph graph(String blocks) {
        return new FlowGraph(Stream.of(blocks.split(" ", -1))
                .map(word -> word.chars()
                        .filter(Character::isDigit)
                        .mapToObj(c -> c - '0')
                        .toList())
                .toList());
    }

    @Test
    void aBlockComesBeforeItsSuccessorsAndAnUnreachableOneNowhere() {
        assertEquals(List.of(0, 3, 1, 4), graph("3 4 4 1 -").blocks());
    }

    @Test
    void aLoopHoldsItsInnerLoopsButNotWhatItLeavesFor() {
        FlowGraph nest = graph("1 25 34 2 1 -");
        assertEquals(
                List.of(1, 2),
                IntStream.range(0, 6).filter(nest::isHeader).boxed().toList());
        assertEquals(List.of(1, 2, 3, 4), nest.loop(1).stream().sorted().toList());
        assertEquals(List.of(2, 3), nest.loop(2));
    }

    @Test
    void aCycleThatIsEnteredAtTwoBlocksIsNoLoop() {
        FlowGraph entered = graph("12 2 13 -");
        assertEquals(List.of(), entered.loop(1));
        assertEquals(List.of(), entered.loop(2));
    }

    @Test
    void aLongChainNeedsNoDeepStack() {
        int length = 100_000;
        FlowGraph ring = new FlowGraph(IntStream.rangeClosed(0, length)
                .mapToObj(i -> List.of(i % length + 1))
                .toList());
        assertEquals(length, ring.loop(1).size());
    }
}
