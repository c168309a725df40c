package org.accrun.frontend.driver;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What becomes of the flags of GCC, clang and nvc that need no more than to be passed on, dropped or refused. */
final class FlagRules {
    enum Treatment {
        COMPILER,
        LINKER,
        BOTH,

        /** It shapes the machine code, and leaves regions as they are. */
        CODE,

        /** It adds to host code what no device could run, and may need a library. */
        INSTRUMENT,
        /** It changes nothing that a correct program can see. */
        DROPPED,
        WARNING,
        ERROR
    }

    /** {@code reason} completes a sentence that begins with the flag. */
    record Rule(Treatment treatment, Pattern flags, String reason) {}

    /** Those whose value may be the next word. */
    static final Set<String> WITH_VALUE = Set.of(
            "-o",
            "-x",
            "-I",
            "-D",
            "-U",
            "-L",
            "-l",
            "-T",
            "-u",
            "-z",
            "-e",
            "-B",
            "-J",
            "-module",
            "-module-dir",
            "-MF",
            "-MT",
            "-MQ",
            "-include",
            "-imacros",
            "-isystem",
            "-iquote",
            "-idirafter",
            "-isysroot",
            "--sysroot",
            "-Xlinker",
            "-Xclang",
            "-Xassembler",
            "-mllvm",
            "-rpath",
            "-tp",
            "-target",
            "--param",
            "--diag_suppress",
            "-diag-suppress");

    private static final List<Rule> RULES = List.of(
            error("-S|-emit-llvm", "accrun makes no assembly; `accrun compile` writes bitcode"),
            error("-static|-static-pie|-Bstatic", "programs load accrun as a shared library"),
            error("-nostdlib|-nostartfiles|-nodefaultlibs|-ffreestanding", "programs need the system's C library"),
            error("-r", "objects cannot be linked in part; put them in an archive with ar"),
            error("-m32|-mx32|-m16|-mlong-double-(64|128)", "the target is x86-64 Linux, with its usual types"),
            error("-fsycl.*|-fcilkplus|-fcuda.*", "accrun offloads only OpenACC regions"),
            error(
                    "-f(init-.*|real-\\d+-real-\\d+|integer-4-integer-8|coarray=(?!none).*|f2c)",
                    "flang has nothing like it, and it changes results"),
            warning("-ffpe-trap=.*", "arithmetic does not trap"),
            warning(
                    "-Mbounds|-fcheck=.*|-fbounds-check|-Mchkptr",
                    "use -fsanitize=address, or run the program with `accrun --check`"),
            warning("-Mprof.*|-Minstrument.*", "run the program with `accrun --profile`"),
            warning("-fsignaling-nans|-Ktrap=(?!none).*", "arithmetic does not trap"),
            warning("-fsingle-precision-constant|-Mfcon|-Msingle", "constants without a suffix stay double"),
            warning("-Mflushz|-Mdaz|-mdaz-ftz", "denormal numbers are kept"),
            warning("-fopenmp-targets=.*|--offload-arch=.*|-mp=.*gpu.*", "OpenMP runs on the host's cores"),
            warning("-Xclang.*|-mllvm.*", "clang's internal options are accrun's to choose"),
            rule(Treatment.BOTH, "-pthread|--sysroot.*|--gcc-toolchain=.*|-stdlib=lib(std)?c\\+\\+"),
            rule(
                    Treatment.INSTRUMENT,
                    "-f(no-)?sanitize.*|-(static|shared)-libsan|-pg|--coverage|-fprofile-(arcs|generate.*|instr-generate.*)|-ftest-coverage|-fcoverage-mapping"
                            + "|-finstrument-functions|-ftrapv|-frounding-math|-fmath-errno|-ffp-contract=(on|fast)"),
            rule(
                    Treatment.CODE,
                    "-m(arch=.*|tune=.*|cmodel=.*|prefer-vector-width=.*|(no-)?(sse[234]?(\\.[12])?|ssse3|avx(2|512(f|cd|vl|bw|dq))?|fma|bmi2?|f16c|popcnt|aes|red-zone|omit-leaf-frame-pointer))"
                            + "|-f(no-)?(pic|PIC|pie|PIE|plt|inline|omit-frame-pointer|optimize-sibling-calls|stack-clash-protection|(function|data)-sections"
                            + "|(asynchronous-)?unwind-tables|signed-zeros|finite-math-only|unsafe-math-optimizations|associative-math|reciprocal-math|cx-limited-range)"
                            + "|-fstack-protector(-strong|-all)?|-fcf-protection.*|-gdwarf-[45]"),
            rule(
                    Treatment.COMPILER,
                    "-[IDU].+|-std=.*|-ansi|-w|-trigraphs|-nostdinc(\\+\\+)?|-i(nclude|macros|system|quote|dirafter|sysroot).+"
                            + "|-f(no-)?(wrapv|strict-(aliasing|overflow)|(un)?signed-char|short-(enums|wchar)|pack-struct.*|common"
                            + "|exceptions|rtti|builtin.*|gnu89-inline|ms-extensions|asm|char8_t|operator-names|gnu-keywords"
                            + "|threadsafe-statics|sized-deallocation|aligned-new|delete-null-pointer-checks|elide-constructors"
                            + "|dollars-in-identifiers|access-control|lax-vector-conversions|visibility-inlines-hidden)"
                            + "|-f(visibility|template-depth|constexpr-depth|constexpr-steps|bracket-depth|macro-prefix-map)[=-].+"),
            rule(
                    Treatment.LINKER,
                    "-[lLTuz].+|-Wl,.*|-Xlinker.+|-rpath.+|-rdynamic|-(no-)?pie|-(static|shared)-lib(gcc|stdc\\+\\+)"),
            rule(
                    Treatment.DROPPED,
                    "-W.*|-pedantic(-errors)?|-pipe|-R(no-)?pass.*|--param.*|-Xassembler.*|-B.+|-Qunused-arguments"
                            + "|-m(64|cpu=.*|fpmath=sse|(no-)?(avx|mmx).*)"
                            + "|--?target=?x86_64.*linux.*"
                            + "|-f(no-)?(lto.*|fat-lto-objects|use-ld=.*|use-linker-plugin|permissive|inline.*|unroll.*"
                            + "|tree-.*|loop-.*|ipa-.*|align-.*|graphite.*|peel-loops|prefetch-loop-arrays|(slp-)?vectorize|vect-cost-model.*"
                            + "|expensive-optimizations|stack-protector|semantic-interposition|math-errno|trapping-math|fp-contract=.*"
                            + "|fast-math|excess-precision=.*|diagnostics-.*|color-diagnostics|message-length=.*|max-errors=.*|error-limit=.*"
                            + "|opt-info.*|dump-.*|verbose-asm|(debug|file)-prefix-map=.*|random-seed=.*|keep-inline-.*|profile-(use.*|correction)"
                            + "|openmp-simd|openacc-(dim|kernels)=.*|offload-options=.*|input-charset=(?i:utf-?8)|pch-.*)"
                            + "|-tp.*|-K(no)?ieee|-Ktrap=none|-K?(pic|PIC)|-(no)?traceback|-alias=.*|-A|-X[acs]|-gopt|-[Vv][\\d.]+|--gnu(_extensions|_version.*)?|--no_warnings|-(no)?zc_eh|--(no_)?(zc_eh|exceptions|using_std)|-nvmalloc"
                            + "|-h(list=.*|msgs|negmsgs|c99|gnu|fp\\d|vector\\d|scalar\\d|ipa\\d|cache\\d|(no)?(aggress|pic|PIC)|acc_model=.*|tolerant|nomessage=.*|cpu=.*|wp|pl=.*)|-r[a-z]*m[a-z]*|--?diag.suppress.*"
                            + "|-static-nvidia|-B?dynamic|-ra|-(no)?switcherror|-silent|--display_error_number"
                            + "|-M(no)?(list|rpath|vect|unroll|(auto)?inline|ipa|safeptr|large_arrays|cache_align|fma|fpapprox|lre|pre|smart|smartalloc"
                            + "|prefetch|concur|inform|neginfo|frame|dwarf.|builtin|idiom|m128|keepasm|anno|movnt|nontemporal|zerotrip|depchk|dse|dead|optinfo|llvm|m64|chkstk|ccff|func32|loop32|stack_arrays|signextend)(=.*)?|-Mno(flushz|daz|bounds|fprelaxed|info)"),
            // Such flags are many, and nearly all tune the code. The words are those that CMake's probes look for.
            warning("-[fmM].+", "it is an unknown option"));

    private FlagRules() {}

    /** The first rule for a flag that is joined to its value. */
    static Optional<Rule> find(String flag) {
        for (Rule rule : RULES) {
            if (rule.flags().matcher(flag).matches()) {
                return Optional.of(rule);
            }
        }
        return Optional.empty();
    }

    private static Rule rule(Treatment treatment, String flags) {
        return new Rule(treatment, Pattern.compile(flags, Pattern.DOTALL), "");
    }

    private static Rule warning(String flags, String reason) {
        return new Rule(Treatment.WARNING, Pattern.compile(flags), reason);
    }

    private static Rule error(String flags, String reason) {
        return new Rule(Treatment.ERROR, Pattern.compile(flags), reason);
    }
}
