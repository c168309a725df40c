package org.accrun.runtime.execution;

import java.util.Locale;

/** The functions that host code can call, with their signatures as {@link EntryPoint} spells them. */
enum Routine {
    ACCRUN_BEGIN("lpp"),
    ACCRUN_END("vp"),
    ACCRUN_DIRECTIVE("vpp"),
    ACCRUN_USE_DEVICE("ppp"),
    ACCRUN_LAUNCH("ilp"),
    ACCRUN_REGISTER("vplpl"),
    ACCRUN_ALLOCATED("vpl"),
    ACCRUN_FREED("vp"),
    ACCRUN_LOCAL("vpl"),
    ACCRUN_STATIC("vpli"),
    ACCRUN_WATCH("vpi"),
    ACCRUN_SURROGATE("pp"),
    ACCRUN_TOUCH("vlli"),
    ACCRUN_TOUCH_BLOCK("vpi"),
    ACCRUN_ESCAPE("vp"),
    ACCRUN_RECEIVING("vppi"),
    ACCRUN_AWAITING("vpipi"),
    ACCRUN_UNCHECKED("ii"),
    ACCRUN_CHECKED("v"),
    ACCRUN_PAUSE("v"),
    ACCRUN_RESUME("v"),
    ACCRUN_TEAM("vpiii"),
    ACCRUN_TEAM_SIZE("i"),

    ACC_GET_NUM_DEVICES("ii"),
    ACC_SET_DEVICE_TYPE("vi"),
    ACC_GET_DEVICE_TYPE("i"),
    ACC_SET_DEVICE_NUM("vii"),
    ACC_GET_DEVICE_NUM("ii"),
    ACC_GET_PROPERTY("liii"),
    ACC_GET_PROPERTY_STRING("piii"),
    ACC_INIT("vi"),
    ACC_INIT_DEVICE("vii"),
    ACC_SHUTDOWN("vi"),
    ACC_SHUTDOWN_DEVICE("vii"),
    ACC_ON_DEVICE("ii"),
    ACC_SET_ERROR_ROUTINE("vp"),

    ACC_ASYNC_TEST("ii"),
    ACC_ASYNC_TEST_DEVICE("iii"),
    ACC_ASYNC_TEST_ALL("i"),
    ACC_ASYNC_TEST_ALL_DEVICE("ii"),
    ACC_WAIT("vi"),
    ACC_ASYNC_WAIT("vi"),
    ACC_WAIT_DEVICE("vii"),
    ACC_WAIT_ASYNC("vii"),
    ACC_WAIT_DEVICE_ASYNC("viii"),
    ACC_WAIT_ALL("v"),
    ACC_ASYNC_WAIT_ALL("v"),
    ACC_WAIT_ALL_DEVICE("vi"),
    ACC_WAIT_ALL_ASYNC("vi"),
    ACC_WAIT_ALL_DEVICE_ASYNC("vii"),
    ACC_WAIT_ANY("iip"),
    ACC_WAIT_ANY_DEVICE("iipi"),
    ACC_GET_DEFAULT_ASYNC("i"),
    ACC_SET_DEFAULT_ASYNC("vi"),
    ACC_GET_CUDA_STREAM("pi"),
    ACC_SET_CUDA_STREAM("iip"),
    ACC_GET_CURRENT_CUDA_DEVICE("p"),
    ACC_GET_CURRENT_CUDA_CONTEXT("p"),

    ACC_COPYIN("ppl"),
    ACC_PCOPYIN("ppl"),
    ACC_PRESENT_OR_COPYIN("ppl"),
    ACC_COPYIN_ASYNC("vpli"),
    ACC_CREATE("ppl"),
    ACC_PCREATE("ppl"),
    ACC_PRESENT_OR_CREATE("ppl"),
    ACC_CREATE_ASYNC("vpli"),
    ACC_COPYOUT("vpl"),
    ACC_COPYOUT_ASYNC("vpli"),
    ACC_COPYOUT_FINALIZE("vpl"),
    ACC_COPYOUT_FINALIZE_ASYNC("vpli"),
    ACC_DELETE("vpl"),
    ACC_DELETE_ASYNC("vpli"),
    ACC_DELETE_FINALIZE("vpl"),
    ACC_DELETE_FINALIZE_ASYNC("vpli"),
    ACC_UPDATE_DEVICE("vpl"),
    ACC_UPDATE_DEVICE_ASYNC("vpli"),
    ACC_UPDATE_SELF("vpl"),
    ACC_UPDATE_SELF_ASYNC("vpli"),
    ACC_ATTACH("vp"),
    ACC_ATTACH_ASYNC("vpi"),
    ACC_DETACH("vp"),
    ACC_DETACH_ASYNC("vpi"),
    ACC_DETACH_FINALIZE("vp"),
    ACC_DETACH_FINALIZE_ASYNC("vpi"),

    ACC_MALLOC("pl"),
    ACC_FREE("vp"),
    ACC_MAP_DATA("vppl"),
    ACC_UNMAP_DATA("vp"),
    ACC_DEVICEPTR("pp"),
    ACC_HOSTPTR("pp"),
    ACC_IS_PRESENT("ipl"),
    ACC_MEMCPY_TO_DEVICE("vppl"),
    ACC_MEMCPY_TO_DEVICE_ASYNC("vppli"),
    ACC_MEMCPY_FROM_DEVICE("vppl"),
    ACC_MEMCPY_FROM_DEVICE_ASYNC("vppli"),
    ACC_MEMCPY_DEVICE("vppl"),
    ACC_MEMCPY_DEVICE_ASYNC("vppli"),
    ACC_MEMCPY_D2D("vpplii"),
    ACC_MEMCPY_D2D_ASYNC("vppliii"),

    // Only bitcode of format 1 calls these. Later programs have OpenMP's library inside them.
    OMP_GET_NUM_THREADS("i"),
    OMP_GET_MAX_THREADS("i"),
    OMP_GET_THREAD_NUM("i"),
    OMP_GET_NUM_PROCS("i"),
    OMP_GET_THREAD_LIMIT("i"),
    OMP_GET_DYNAMIC("i"),
    OMP_GET_NESTED("i"),
    OMP_GET_LEVEL("i"),
    OMP_GET_NUM_DEVICES("i"),
    OMP_GET_WTIME("d"),
    OMP_GET_WTICK("d"),
    OMP_SET_NUM_THREADS("vi"),
    OMP_SET_DYNAMIC("vi"),
    OMP_SET_NESTED("vi"),
    OMP_IN_PARALLEL("i"),
    OMP_IS_INITIAL_DEVICE("i"),
    OMP_INIT_LOCK("vp"),
    OMP_DESTROY_LOCK("vp"),
    OMP_SET_LOCK("vp"),
    OMP_UNSET_LOCK("vp"),
    OMP_TEST_LOCK("ip");

    /** The routines that one method carries out. Each group is a run of the constants. */
    enum Group {
        ABI,
        DEVICES,
        QUEUES,
        DATA,
        MEMORY,
        OPEN_MP
    }

    final String signature;
    final boolean takesAsync;

    Routine(String signature) {
        this.signature = signature;
        this.takesAsync = name().endsWith("_ASYNC");
    }

    String symbol() {
        return (group() == Group.ABI ? "__" : "") + name().toLowerCase(Locale.ROOT);
    }

    Group group() {
        Routine[] firsts = {
            ACCRUN_BEGIN, ACC_GET_NUM_DEVICES, ACC_ASYNC_TEST, ACC_COPYIN, ACC_MALLOC, OMP_GET_NUM_THREADS
        };
        int index = firsts.length - 1;
        while (compareTo(firsts[index]) < 0) {
            index--;
        }
        return Group.values()[index];
    }
}
