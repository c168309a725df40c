package org.accrun.frontend.fortran;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of {@code openacc_lib.h}, which the module {@code openacc} includes. It is valid in fixed and in free form. */
final class OpenAccInterfaces {
    /** How the linker's name of a form begins that {@link RoutineCalls} rewrites. Its letters and its routine follow. */
    static final String REWRITTEN = "__accrun_form_";

    private static final String CONSTANTS = """
            device_kind=4 device_property=4 device_property_kind=4 handle_kind=4
            device_none=0 device_default=1 device_host=2 device_not_host=3 device_nvidia=4 device_cuda=4 device_radeon=5
            device_opencl=6 device_multicore=7 device_tornado=8 device_current=10
            property_memory=1 property_free_memory=2 property_shared_memory_support=3
            property_name=65537 property_vendor=65538 property_driver=65539
            async_noval=-1 async_sync=-2 async_default=-3""";

    /**
     * Each line has a result, parameters with their names from the specification, and routines. The letters of the types are: {@code v} none,
     * {@code i} integer, {@code l} logical, {@code z} a size, {@code c} a {@code c_ptr}, {@code s} a string, {@code q} a list of queues,
     * {@code h} a variable, {@code d} a device address, {@code p} a pointer, and {@code b} a size that may be left out.
     */
    private static final String ROUTINES = """
            i | i:dev_type | get_num_devices get_device_num
            v | i:dev_type | set_device_type init shutdown
            i | | get_device_type get_default_async
            v | i:dev_num i:dev_type | set_device_num init_device shutdown_device
            z | i:dev_num i:dev_type i:property | get_property
            v | i:dev_num i:dev_type i:property s:string | get_property_string
            l | i:dev_type | on_device
            l | i:wait_arg | async_test
            l | i:wait_arg i:dev_num | async_test_device
            l | | async_test_all
            l | i:dev_num | async_test_all_device
            v | i:wait_arg | wait async_wait
            v | i:wait_arg i:dev_num | wait_device
            v | i:wait_arg i:async_arg | wait_async
            v | i:wait_arg i:async_arg i:dev_num | wait_device_async
            v | | wait_all async_wait_all
            v | i:dev_num | wait_all_device
            v | i:async_arg | wait_all_async set_default_async
            v | i:async_arg i:dev_num | wait_all_device_async
            i | i:count q:wait_arg | wait_any
            i | i:count q:wait_arg i:dev_num | wait_any_device
            z | i:async_arg | get_cuda_stream
            c | z:bytes | malloc
            v | d:data_dev | free
            v | h:data_arg b:bytes | copyin pcopyin present_or_copyin create pcreate present_or_create copyout copyout_finalize
            v | h:data_arg b:bytes | delete delete_finalize update_device update_self
            v | h:data_arg b:bytes i:async_arg | copyin_async create_async copyout_async copyout_finalize_async delete_async
            v | h:data_arg b:bytes i:async_arg | delete_finalize_async update_device_async update_self_async
            l | h:data_arg b:bytes | is_present
            v | h:data_arg d:data_dev z:bytes | map_data
            v | h:data_arg | unmap_data
            c | h:data_arg | deviceptr
            c | d:data_dev | hostptr
            v | d:data_dev_dest h:data_host_src z:bytes | memcpy_to_device
            v | d:data_dev_dest h:data_host_src z:bytes i:async_arg | memcpy_to_device_async
            v | h:data_host_dest d:data_dev_src z:bytes | memcpy_from_device
            v | h:data_host_dest d:data_dev_src z:bytes i:async_arg | memcpy_from_device_async
            v | d:data_dev_dest d:data_dev_src z:bytes | memcpy_device
            v | d:data_dev_dest d:data_dev_src z:bytes i:async_arg | memcpy_device_async
            v | h:data_arg_dest h:data_arg_src z:bytes i:dev_num_dest i:dev_num_src | memcpy_d2d
            v | h:data_arg_dest h:data_arg_src z:bytes i:dev_num_dest i:dev_num_src i:async_arg_src | memcpy_d2d_async
            v | p:ptr_addr | attach detach detach_finalize
            v | p:ptr_addr i:async_arg | attach_async detach_async detach_finalize_async""";

    private final StringBuilder text = new StringBuilder();

    private OpenAccInterfaces() {}

    static String text() {
        OpenAccInterfaces all = new OpenAccInterfaces();
        all.line("integer, parameter :: openacc_version = 202506");
        Stream.of(CONSTANTS.split("\\s+", -1))
                .forEach(constant -> all.line("integer(4), parameter :: acc_" + constant));
        ROUTINES.lines().map(line -> line.split(" *\\| *", -1)).forEach(fields -> {
            for (String routine : fields[2].split(" ", -1)) {
                all.generic("acc_" + routine, fields[0].charAt(0), fields[1]);
            }
        });
        return all.text.toString();
    }

    /** A size may have four bytes ({@code n}) or eight. */
    private void generic(String routine, char result, String parameters) {
        line("interface " + routine);
        Stream.of(
                        parameters.replace("b:", "z:"),
                        parameters.replaceAll("[bz]:", "n:"),
                        parameters.replace(" b:bytes", ""))
                .distinct()
                .forEach(form -> specific(
                        routine,
                        result,
                        form.isEmpty() ? List.of() : List.of(form.split(" ", -1)),
                        parameters.contains("b:") && !form.contains(":bytes")));
        line("end interface");
    }

    private void specific(String routine, char result, List<String> parameters, boolean whole) {
        String letters =
                parameters.stream().map(parameter -> parameter.substring(0, 1)).collect(Collectors.joining());
        String form = whole ? letters.replaceFirst("h", "w") : letters;
        String name = routine + "_" + form + "_";
        String kind = result == 'v' ? "subroutine" : "function";
        line(kind + " " + name
                + parameters.stream()
                        .map(parameter -> parameter.substring(2))
                        .collect(Collectors.joining(",", "(", ")"))
                + " bind(c,name='" + REWRITTEN + result + form + "_" + routine + "')");
        line("use, intrinsic :: iso_c_binding");
        for (String parameter : parameters) {
            char letter = parameter.charAt(0);
            line(type(letter) + ("inz".indexOf(letter) >= 0 ? ", value" : "") + " :: " + parameter.substring(2));
        }
        if (result != 'v') {
            line(type(result) + " :: " + name);
        }
        line("end " + kind);
    }

    private static String type(char letter) {
        return switch (letter) {
            case 'i', 'n' -> "integer(4)";
            case 'l' -> "logical(4)";
            case 'z' -> "integer(8)";
            case 'c' -> "type(c_ptr)";
            case 's' -> "character(*)";
            case 'q' -> "integer(4), dimension(:)";
            default -> "type(*), dimension(..)";
        };
    }

    /** An ampersand in column 73 and one in column 6 continue a statement in both forms. */
    private void line(String statement) {
        int width = 66;
        for (int at = 0; at < statement.length(); at += width) {
            text.append(at == 0 ? "      " : "&\n     &")
                    .append(statement, at, Math.min(statement.length(), at + width));
        }
        text.append('\n');
    }
}
