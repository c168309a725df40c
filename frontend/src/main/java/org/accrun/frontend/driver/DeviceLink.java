package org.accrun.frontend.driver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.accrun.compiler.diagnostic.Diagnostic;
import org.accrun.compiler.ir.Program;
import org.accrun.frontend.Lifting;
import org.accrun.frontend.elf.Payload;
import org.accrun.frontend.elf.Unit;
import org.accrun.frontend.files.AtomicFile;
import org.accrun.frontend.files.CacheDirectory;
import org.accrun.frontend.files.CacheFile;
import org.accrun.frontend.files.Fingerprint;
import org.accrun.frontend.lift.Bindings;
import org.accrun.frontend.lift.RegionSite;
import org.accrun.frontend.llvm.Keywords;
import org.accrun.frontend.llvm.LlvmGlobal;
import org.accrun.frontend.llvm.LlvmModule;
import org.accrun.frontend.llvm.Names;
import org.accrun.frontend.llvm.Symbol;
import org.accrun.frontend.object.DeviceSide;
import org.accrun.frontend.toolchain.Support;
import org.accrun.frontend.toolchain.Workspace;

/** Lifts the regions of a linked file and of its libraries from accrun, as one program. */
public final class DeviceLink {

    private final Workspace workspace;
    private final Support support;

    DeviceLink(Workspace workspace, Support support) {
        this.workspace = workspace;
        this.support = support;
    }

    /** The same for files that a process has loaded, one of which has changed since the first was linked. The result is cached. */
    public static Unit again(List<Payload.Member> members, Consumer<Diagnostic> warnings) {
        Fingerprint fingerprint = new Fingerprint();
        members.forEach(member -> fingerprint.add(member.head().get(Unit.Fact.FINGERPRINT)));
        Path cached = CacheDirectory.path().resolve("programs").resolve(fingerprint.name() + ".unit");
        Optional<byte[]> known = CacheFile.read(cached);
        if (known.isPresent()) {
            return Unit.read(ByteBuffer.wrap(known.get()), cached.toString()).getFirst();
        }
        try (Workspace workspace = Workspace.open(warnings)) {
            Unit head = new DeviceLink(workspace, Support.of(workspace)).link(members);
            CacheFile.write(cached, Unit.write(List.of(head)));
            return head;
        } catch (IOException e) {
            throw CacheDirectory.unwritable(CacheDirectory.path(), AtomicFile.reason(e));
        }
    }

    /** The head of the first member, with the device code of all. */
    Unit link(List<Payload.Member> members) throws IOException {
        List<Unit> units =
                members.stream().flatMap(member -> units(member).stream()).toList();
        Unit head = members.getFirst().head();
        if (units.stream().noneMatch(unit -> unit.has(Unit.Fact.REGIONS))) {
            return head.withCode(Lifting.withoutHost(Program.EMPTY, _ -> Optional.empty(), false));
        }
        List<Path> modules = new ArrayList<>();
        for (Payload.Member member : members) {
            modules.addAll(modules(member));
        }
        String text = modules.size() == 1 ? Workspace.read(modules.getFirst()) : workspace.join(modules);
        LlvmModule linked = new LlvmModule(text);
        List<RegionSite> sites = RegionSite.findAll(linked);
        Program program = Lifting.lift(workspace, support, linked, sites);
        return head.withCode(Lifting.withoutHost(program, Unit.sourcesOf(units), Lifting.keepsData(linked)))
                .with(Unit.Fact.REGIONS, sites.stream().map(DeviceSide::keyOf).toList())
                .with(Unit.Fact.ADDRESSES, addresses(program, linked, members))
                .with(Unit.Fact.BINDS, Bindings.areIn(linked));
    }

    private static List<Unit> units(Payload.Member member) {
        return member.units().stream()
                .filter(unit -> !unit.has(Unit.Fact.PORTABLE))
                .toList();
    }

    /** For each symbol, the entries that stand for it. Each is the number of a member, a colon, and an index in its table. */
    private static List<String> addresses(Program program, LlvmModule linked, List<Payload.Member> members) {
        Iterator<String> listed = linked.global(DeviceSide.SYMBOLS)
                .map(LlvmGlobal::pointers)
                .orElse(List.of())
                .iterator();
        Map<String, StringJoiner> entries = new HashMap<>();
        for (int member = 0; member < members.size(); member++) {
            int count = units(members.get(member)).stream()
                    .mapToInt(unit -> Integer.parseInt(unit.get(Unit.Fact.SYMBOLS)))
                    .sum();
            for (int index = 0; index < count; index++) {
                entries.computeIfAbsent(Names.plain(listed.next()), _ -> new StringJoiner(" "))
                        .add(member + ":" + index);
            }
        }
        return program.symbols().stream()
                .map(symbol -> Objects.requireNonNull(entries.get(symbol.name()), symbol.name())
                        .toString())
                .toList();
    }

    private List<Path> modules(Payload.Member member) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Unit unit : units(member)) {
            files.add(Files.write(workspace.newFile("ll"), unit.code()));
        }
        boolean library = !member.name().equals(Payload.PROGRAM);
        if (files.isEmpty() || (!library && !member.head().has(Unit.Fact.REPLACED))) {
            return files;
        }
        Set<String> exports = Set.copyOf(member.head().list(Unit.Fact.EXPORTS));
        Set<String> replaced = Set.copyOf(member.head().list(Unit.Fact.REPLACED));
        LlvmModule module =
                new LlvmModule(files.size() == 1 ? Workspace.read(files.getFirst()) : workspace.join(files));
        LlvmModule changed = module.mapFunctions(function -> replaced.contains(Names.plain(function.name()))
                        ? function.nameOnly()
                        : library && function.isDefined()
                                ? function.with(function.header().withKeywords(relinked(function, exports)))
                                : function)
                .mapGlobals(global ->
                        library && global.isDefined() && !global.keywords().has("alias")
                                ? global.with(relinked(global, exports))
                                : global);
        return List.of(workspace.write("ll", changed.text()));
    }

    /** What a library keeps to itself cannot clash with another file's names, and what it exports gives way to the program's. */
    private static Keywords relinked(Symbol symbol, Set<String> exports) {
        Keywords keywords = symbol.keywords();
        return symbol.isLocal()
                        || keywords.hasAny("linkonce", "linkonce_odr", "weak_odr", "appending", "available_externally")
                ? keywords
                : keywords.without("weak", "common", "dso_local", "hidden", "protected")
                        .with(0, exports.contains(Names.plain(symbol.name())) ? "weak_odr" : "internal");
    }
}
