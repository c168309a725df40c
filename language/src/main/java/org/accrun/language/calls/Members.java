package org.accrun.language.calls;

import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.accrun.frontend.ProgramFile;
import org.accrun.frontend.exports.ExportedFunction;
import org.jspecify.annotations.Nullable;

/** A program's functions, by name. */
public final class Members {
    private final Calls calls;
    private final Map<String, Member> byName = new TreeMap<>();

    public Members(Calls calls, ProgramFile file) {
        this.calls = calls;
        file.functions().stream()
                .collect(Collectors.groupingBy(
                        ExportedFunction::name, Collectors.mapping(Callee::new, Collectors.toList())))
                .forEach((name, overloads) -> byName.put(name, new Member(calls, overloads)));
    }

    public String[] names() {
        return byName.keySet().toArray(String[]::new);
    }

    /** An executable object. */
    public @Nullable Object find(String name) {
        return byName.get(name);
    }

    /**
     * The one function that a Java method of this name and type stands for, as an executable object, or else a string
     * that says why there is none. A namespace counts only if there is no function of that name outside it.
     */
    public Object bind(String name, MethodType method) {
        List<Callee> named = byName.containsKey(name)
                ? byName.get(name).overloads()
                : byName.entrySet().stream()
                        .filter(member -> member.getKey().endsWith("::" + name))
                        .flatMap(member -> member.getValue().overloads().stream())
                        .toList();
        if (byName.isEmpty()) {
            return "the program records no functions; a static one does not count, and bitcode from elsewhere needs"
                    + " `accrun compile`";
        }
        if (named.isEmpty()) {
            return "the program defines no function '" + name + "' that is neither static nor inline";
        }
        List<Callee> fitting = named.stream()
                .filter(callee -> JavaTypes.mismatch(callee.declaration(), method) == null)
                .toList();
        if (fitting.size() == 1) {
            return new Member(calls, fitting);
        }
        return fitting.isEmpty()
                ? named.stream()
                        .map(Callee::declaration)
                        .map(function -> "it does not fit " + function + ": " + JavaTypes.mismatch(function, method))
                        .collect(Collectors.joining("; "))
                : fitting.stream()
                        .map(callee -> callee.declaration().toString())
                        .collect(Collectors.joining(" and ", "it fits both ", ""));
    }
}
