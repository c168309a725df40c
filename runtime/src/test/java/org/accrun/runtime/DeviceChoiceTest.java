package org.accrun.runtime;

import static org.accrun.runtime.ScriptedProgram.adding;
import static org.accrun.runtime.ScriptedProgram.section;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.accrun.compiler.diagnostic.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceChoiceTest {
    private static final long[] NO_CAPTURES = {};

    private final ScriptedProgram automatic = new ScriptedProgram("auto", false, Map.of());

    @Test
    void coldRegionLoadsNoDriverUntilItsCallsMakeItHot() {
        automatic.work = 10;
        int region = automatic.region(_ -> {});
        for (int i = 0; i < 3; i++) {
            assertTrue(automatic.compute("kernels 4 1 a.c", region, NO_CAPTURES));
        }
        assertEquals(0, automatic.surveys);
        assertFalse(automatic.compute("kernels 4 1 a.c", region, NO_CAPTURES));
        JsonObject record = report(automatic).getAsJsonArray("regions").get(0).getAsJsonObject();
        assertEquals(JsonParser.parseString("{host: 3, opencl: 1}"), record.get("launches"));
    }

    @Test
    void largeFirstLaunchGoesStraightToTheDevice() {
        assertFalse(automatic.compute("kernels 4 1 a.c", automatic.region(_ -> {}), NO_CAPTURES));
    }

    @Test
    void regionRunsWhereItsDataLives() {
        automatic.work = 1;
        automatic.call("acc_copyin", automatic.heap(1), 8);
        assertFalse(automatic.compute("kernels 4 1 a.c", automatic.region(_ -> {}), NO_CAPTURES));
    }

    @Test
    void environmentIsReadInAnyLetterCase() {
        ScriptedProgram program =
                new ScriptedProgram("", false, Map.of("ACC_DEVICE_TYPE", " OpenCL ", "ACC_DEVICE_NUM", "1"));
        assertEquals(6, program.call("acc_get_device_type"));
        assertEquals(
                "fake 1", report(program).getAsJsonObject("device").get("name").getAsString());
    }

    @ParameterizedTest
    @CsvSource({"auto, 3, fake 1", "opencl, 2, fake 0", "opencl, 1, fake 1", "opencl:0, 1, fake 0"})
    void ranksTakeTheDevicesInTurn(String device, String local, String name) {
        ScriptedProgram program =
                new ScriptedProgram(device, false, Map.of("PMI_RANK", "7", "PMI_SIZE", "8", "MPI_LOCALRANKID", local));
        program.call("acc_get_device_type");
        assertEquals(name, report(program).getAsJsonObject("device").get("name").getAsString());
        assertEquals(7, report(program).get("rank").getAsInt());
    }

    @ParameterizedTest
    @CsvSource({
        "cuda, there is no cuda",
        "opencl:2, there is no opencl device 2",
        "gpu, no device type 'gpu'",
        "opencl:x, 'x'"
    })
    void deviceThatCannotBeHadStopsTheProgramAtItsStart(String device, String message) {
        ScriptedProgram program = new ScriptedProgram(device, false, Map.of());
        Failure failure = assertThrows(Failure.class, () -> program.call("__accrun_register"));
        assertTrue(failure.getMessage().contains(message), failure.getMessage());
    }

    @Test
    void initMakesItsDeviceTheCurrentOne() {
        automatic.call("acc_init_device", 1, 6);
        assertEquals(1, automatic.call("acc_get_device_num", 6));
        automatic.call("acc_init", 2);
        assertEquals(2, automatic.call("acc_get_device_type"));
        ScriptedProgram named = new ScriptedProgram("opencl", false, Map.of());
        named.call("acc_init", 2);
        assertEquals(6, named.call("acc_get_device_type"));
    }

    @Test
    void deviceTypeClauseReplacesTheGeneralOne() {
        List<Integer> gangs = new ArrayList<>();
        new ScriptedProgram()
                .compute(
                        "parallel 1 1 a.c; num_gangs 0 1; device_type 0 0 nvidia; num_gangs 0 1; device_type 0 0 radeon,OpenCL; num_gangs 0 1; device_type 0 0 *; num_gangs 0 1",
                        launch -> gangs.add(launch.gangs(1)),
                        new long[] {1, 2, 3, 4});
        assertEquals(List.of(3), gangs);
    }

    @Test
    void reportCountsTransfersByLineAndVariable() {
        long a = automatic.heap(1, 2, 3, 4);
        for (int i = 0; i < 2; i++) {
            automatic.compute(
                    "parallel 7 1 \"odd\" name.c; copyin 9 7 a", adding(a, 0, 4, 1), section(automatic.local(a), 0, 4));
        }
        JsonObject transfer =
                report(automatic).getAsJsonArray("transfers").get(0).getAsJsonObject();
        transfer.remove("seconds");
        assertEquals(
                JsonParser.parseString(
                        "{file: '\"odd\" name.c', line: 7, variable: a, direction: to_device, count: 2, bytes: 64}"),
                transfer);
    }

    private static JsonObject report(ScriptedProgram program) {
        return JsonParser.parseString(program.runtime.report()).getAsJsonObject();
    }
}
