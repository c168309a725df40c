package org.accrun.frontend.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.accrun.frontend.llvm.LlvmType;
import org.accrun.frontend.llvm.Value;

/** What MPI's functions, in C and in Fortran, do with the memory that they are given. Buffers hold numbers, so none reaches further. */
final class MpiCalls {
    private static final Pattern NAME = Pattern.compile("P?MPI_(\\w+)|p?mpi_(\\w+)_");

    /** These only read their first argument. A send may do that later, but the program must leave the data alone until then. */
    private static final Pattern SENDING = Pattern.compile(
            "i?[bsr]?send|sendrecv|(all)?(reduce|gatherv?)|scatterv?|alltoallv?|(ex)?scan|reduce_scatter(_block)?");

    /** These, too, write nothing once they have returned. */
    private static final Pattern BLOCKING = Pattern.compile(
            "recv|bcast|sendrecv_replace|barrier|(wait|test)(all|any|some)?|i?probe|get_count|comm_(rank|size|split(_type)?|dup|free)|cart_\\w+|dims_create");

    /** The places of two arguments of {@code MPI_Irecv}. */
    private static final int DATATYPE = 2;

    private static final int REQUEST = 6;

    private MpiCalls() {}

    static boolean isOwn(String function) {
        return NAME.matcher(function).matches();
    }

    static List<Effect> effects(String function, List<Value> arguments) {
        String routine = function.toLowerCase(Locale.ROOT).replaceAll("^p?mpi_|_$", "");
        if (SENDING.matcher(routine).matches() && !arguments.isEmpty()) {
            List<Effect> effects = new ArrayList<>(LibraryCalls.touching(arguments.subList(0, 1), Effect.READ));
            effects.addAll(LibraryCalls.touching(arguments.subList(1, arguments.size()), Effect.WRITE));
            return effects;
        }
        boolean fortran = function.endsWith("_");
        List<Effect> effects = new ArrayList<>(LibraryCalls.touching(arguments, Effect.WRITE));
        if (routine.equals("irecv") && arguments.size() > REQUEST && LibraryCalls.isPointer(arguments.getFirst())) {
            // A request has the size of a datatype.
            long handleBytes = fortran ? 0 : arguments.get(DATATYPE).type().bytes();
            effects.add(new Effect.Notice(
                    "receiving", List.of(arguments.getFirst(), arguments.get(REQUEST), number(handleBytes)), true));
        } else if (routine.matches("wait(all)?") && arguments.size() >= 2) {
            boolean all = routine.equals("waitall");
            Value none = new Value.Zero(LlvmType.Primitive.POINTER);
            effects.add(new Effect.Notice(
                    "awaiting",
                    List.of(
                            arguments.get(all ? 1 : 0),
                            all && !fortran ? arguments.getFirst() : number(1),
                            all && fortran ? arguments.getFirst() : none,
                            number(fortran ? 1 : 0)),
                    false));
        } else if (!BLOCKING.matcher(routine).matches()) {
            return LibraryCalls.escaping(arguments);
        }
        return effects;
    }

    private static Value number(long value) {
        return new Value.Int(new LlvmType.Int(Integer.SIZE), value, 0);
    }
}
