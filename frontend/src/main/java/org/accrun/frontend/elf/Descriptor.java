package org.accrun.frontend.elf;

import java.util.ArrayList;
import java.util.List;
import org.accrun.frontend.host.SharedVariables;

/** The object that completes a linked file: the {@code struct module} of start.c, with all that it points at. */
public final class Descriptor {
    private Descriptor() {}

    /**
     * Gives its IR.
     *
     * @param home the installation that runs the file unless the user names another
     */
    public static String of(Payload payload, Boundary boundary, String home) {
        NativeText text = new NativeText();
        List<String> symbols = new ArrayList<>();
        boundary.namesOfLibc().forEach(name -> text.assemble(".hidden \"" + name + "\""));
        boundary.imports().forEach((name, required) -> {
            text.add(NativeText.name(name) + " = " + (required ? "external" : "extern_weak") + " global i8");
            symbols.addAll(List.of(text.string(name), NativeText.name(name)));
        });
        for (String name : boundary.sharedVariables()) {
            text.add(NativeText.name(name) + " = external global i8");
            symbols.addAll(List.of(text.string(SharedVariables.PREFIX + name), NativeText.name(name)));
        }
        for (String name : boundary.addNativeHalves(text)) {
            symbols.addAll(List.of(text.string(name), NativeText.name(name)));
        }
        List<String> libraries = payload.modules().stream()
                .skip(1)
                .map(library -> text.string(library.get(Unit.Fact.NAME)))
                .toList();
        byte[] bytes = payload.bytes();
        String type = "{ptr, ptr, ptr, i64, ptr, ptr, ptr}";
        text.add("@__accrun_module = hidden global " + type + " {ptr @__accrun_module, ptr null, ptr "
                + text.section(Payload.SECTION, bytes) + ", i64 " + bytes.length + ", ptr " + text.pointers(symbols)
                + ", ptr " + text.pointers(libraries) + ", ptr " + text.string(home) + "}");
        text.add("@" + payload.own().get(Unit.Fact.NAME) + " = alias " + type + ", ptr @__accrun_module");
        return text.finish();
    }
}
