package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.accrun.frontend.elf.ElfFile;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;

/** The shared libraries of a link that accrun has made, and whose code therefore joins the program. */
record OwnLibraries(List<Unit> modules, Set<String> exports) {
    /** A library whose version script hides its name cannot be found in a process, and so stays a program of its own. */
    static OwnLibraries of(ElfFile linked, LinkMap map) throws IOException {
        Map<String, Unit> modules = new LinkedHashMap<>();
        Set<String> exports = new HashSet<>();
        List<String> needed = linked.needed();
        for (Path path : map.sharedLibraries().stream().filter(ElfFile::isElf).toList()) {
            ElfFile library = new ElfFile(path);
            if (library.section(Payload.SECTION).hasRemaining()
                    && (needed.contains(library.soname(path.toString()))
                            || needed.contains(String.valueOf(path.getFileName())))) {
                Payload payload = Payload.read(path);
                Set<String> offered = library.exports();
                if (offered.contains(payload.own().get(Unit.Fact.NAME))) {
                    payload.modules().forEach(module -> modules.putIfAbsent(module.get(Unit.Fact.NAME), module));
                    exports.addAll(offered);
                }
            }
        }
        return new OwnLibraries(List.copyOf(modules.values()), exports);
    }
}
