package org.accrun.language.sulong;

import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.nodes.api.LLVMToNativeNodeGen;
import com.oracle.truffle.llvm.runtime.pointer.LLVMPointer;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.accrun.runtime.memory.HostMemory;
import org.accrun.runtime.memory.StartWords;

/** Sulong makes {@code argv} and {@code environ} of Java's strings, and lays them end to end after {@code argc}. This gives them their own bytes back. */
final class StartArguments {
    private StartArguments() {}

    static void restore(LLVMContext context) {
        LLVMPointer variable =
                context.getSymbolUncached(context.getGlobalScopeChain().get("__sulong_start_arguments"));
        long start = HostMemory.word(
                LLVMToNativeNodeGen.getUncached().executeWithTarget(variable).asNative());
        restore(start + 2 * Long.BYTES, StartWords::arguments);
        restore(start + (HostMemory.word(start) + 2) * Long.BYTES, StartWords::environment);
    }

    private static void restore(long vector, Function<List<String>, List<byte[]>> originals) {
        List<Long> places = new ArrayList<>();
        List<String> words = new ArrayList<>();
        for (long place = vector; HostMemory.word(place) != 0; place += Long.BYTES) {
            String word = HostMemory.string(HostMemory.word(place));
            if (word.getBytes(StandardCharsets.UTF_8).length > word.length()) {
                places.add(place);
                words.add(word);
            }
        }
        List<byte[]> bytes = words.isEmpty() ? List.of() : originals.apply(words);
        for (int i = 0; i < bytes.size(); i++) {
            HostMemory.setWord(
                    places.get(i),
                    StartWords.allocate(bytes.get(i), Arena.global()).address());
        }
    }
}
