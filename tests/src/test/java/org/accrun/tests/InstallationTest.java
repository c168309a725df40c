package org.accrun.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationTest {
    private static final Path HOME = Path.of("../target/accrun").toAbsolutePath();

    /** An installation whose Java only notes what it is asked to do. Recording lasts while the file `hold` exists. */
    private static final String STAND_IN = """
            mkdir -p 'a b/runtime/bin' 'a b/lib'
            cp -r "$1/bin" 'a b'
            cp "$1"/lib/{jvm,startup-cache} 'a b/lib'
            install /dev/stdin 'a b/runtime/bin/java' <<END
            #!/bin/sh
            case \\$* in
            *AOTMode=record*)
                echo "\\$(nice) \\$ACC_PROFLIB" >>'$PWD/recorded'
                while [ -e '$PWD/hold' ]; do sleep 0.1; done
                [ ! -e '$PWD/fail' ] ;;
            *AOTMode=create*) echo classes >cache.aot ;;
            *AOTCache=*) echo cached ;;
            *) echo uncached ;;
            esac
            END
            ln -s 'a b/bin/accrun' accrun
            export ACCRUN_CACHE=cache ACCRUN_STARTUP_CACHE=
            await() { until eval "$1"; do sleep 0.1; done; }
            """;

    @TempDir
    Path directory;

    @Test
    void manyStartsMakeOneCacheInTheBackgroundAndDoNotWait() throws Exception {
        assertEquals("4 uncached\ncached\n19\n", bash(STAND_IN + """
                touch hold
                { for rank in 1 2 3 4; do ACC_PROFLIB=tool.so ./accrun 5>&1 & done; wait; } | uniq -c | xargs
                await '[[ -s recorded ]]'
                rm hold
                flock cache/startup/*/*/background.lock ./accrun
                xargs <recorded
                """));
    }

    @Test
    void aDamagedOrFailedCacheIsMadeAgainAndAnOldOneDeleted() throws Exception {
        assertEquals("cached 1 cached 2 uncached uncached 3 cached 4 1 used\n", bash(STAND_IN + """
                export ACCRUN_STARTUP_CACHE=wait
                {
                    ./accrun; wc -l <recorded
                    sleep 0.1; echo damage >>cache/startup/*/*/cache.aot
                    ./accrun; wc -l <recorded
                    touch fail 'a b/lib/new.jar'
                    ./accrun; ./accrun; wc -l <recorded
                    rm fail
                    touch -d '2 days ago' cache/startup/*/*/failed
                    mkdir cache/startup/{used,unused}
                    touch -d '31 days ago' cache/startup/{used,unused}/cache.aot cache/startup/{used,unused}
                    touch -a cache/startup/used/cache.aot
                    ./accrun; wc -l <recorded
                    ls -d cache/startup/*/*/ | wc -l
                    ls cache/startup | grep used
                } | xargs
                """));
    }

    @Test
    void oneCacheServesAnyNumberOfCores() throws Exception {
        assertEquals("cached cached cached 1\n", bash(STAND_IN + """
                mkdir tools
                install /dev/stdin tools/nproc <<<'echo $CORES'
                export ACCRUN_STARTUP_CACHE=wait PATH=$PWD/tools:$PATH
                { for cores in 16 1 16; do CORES=$cores ./accrun; done; wc -l <recorded; } | xargs
                """));
    }

    @Test
    void aCompilationThatIsStoppedLeavesNothingBehind() throws Exception {
        // clang waits for the header, and opening the other end waits for clang.
        assertEquals("143\nold\nmain.c run.html slow.h\n", bash("""
                mkdir own && cd own
                mkfifo slow.h
                echo '#include "slow.h"' >main.c
                echo old >run.html
                ACCRUN_STARTUP_CACHE=off ACCRUN_CACHE=../cache "$1/bin/accrun" --html run.html main.c &
                exec 3>slow.h
                kill $!
                wait $! || echo $?
                cat run.html
                echo $(ls -A) $(ls -A ../cache/work)
                """));
    }

    @Test
    void aFullDiskKeepsTheOldOutput() throws Exception {
        assertEquals("""
                accrun: error: cannot write to the cache: File too large for `ulimit -f`
                accrun: error: cannot write main.bc: File too large
                old
                main.bc
                main.c
                """, bash("""
                mkdir own && cd own
                echo old >main.bc
                echo -e '#include <stdio.h>\\nint main(void) { puts("'$(seq 9999)'"); }' >main.c
                "$1/bin/accrun" compile -o ../whole.bc main.c
                ulimit -f 20
                { "$1/bin/accrun" compile -DNEW main.c 2>&1 || true; } | sed 's/ cache .*: F/ cache: F/; s/;.*//'
                "$1/bin/accrun" compile -o main.bc main.c 2>&1 || cat main.bc
                ls -A
                """));
    }

    @Test
    void bashCompletesCommandsOptionsAndDevices() throws Exception {
        assertEquals("explain explore\n--profile\nmulticore\n--assume\n", bash("""
                source <("$1/bin/accrun" completion)
                set +e
                offer() {
                    COMP_LINE="accrun $*" COMP_WORDS=(accrun "$@") COMP_CWORD=$#
                    _complete_accrun 2>/dev/null
                    echo "${COMPREPLY[@]}"
                }
                offer expl; offer --prof; offer --device = mu; offer explain --as
                """));
    }

    @Test
    void theNoticeCoversEveryLibrary() throws IOException {
        List<Pattern> named = Pattern.compile("[\\w*-]+\\.jar")
                .matcher(Files.readString(Path.of("../NOTICE")))
                .results()
                .map(jar -> Pattern.compile(jar.group().replace("*", ".*")))
                .toList();
        try (Stream<Path> files = Files.walk(HOME.resolve("lib"))) {
            files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".jar") && !name.matches("accrun-.*|training.jar"))
                    .forEach(name -> assertTrue(
                            named.stream().anyMatch(jar -> jar.matcher(name).matches()), name));
        }
    }

    /** What a script prints, in which $1 is the checkout's installation. */
    private String bash(String script) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("timeout", "300", "bash", "-ec", script, "bash", HOME.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
