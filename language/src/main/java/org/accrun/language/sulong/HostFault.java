package org.accrun.language.sulong;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.llvm.runtime.LLVMExitException;
import com.oracle.truffle.llvm.runtime.except.LLVMLinkerException;
import com.oracle.truffle.llvm.runtime.except.LLVMNativePointerException;
import com.oracle.truffle.llvm.runtime.except.LLVMStackOverflowError;
import com.oracle.truffle.llvm.runtime.except.LLVMUserException;
import java.util.Arrays;
import org.accrun.language.bytecode.HotMethods;
import org.accrun.runtime.memory.Libc;

/** What an exception that came out of Sulong means for the C program. */
public sealed interface HostFault {
    /** The program called {@code exit}. */
    record Exit(int status) implements HostFault {}

    /** {@code abort}, a failed {@code assert}, or an exception that nothing caught. */
    record Abort(String message) implements HostFault {}

    /** The program needs something that is not there. */
    record Unrunnable(String message) implements HostFault {}

    record DivisionByZero() implements HostFault {}

    record StackOverflow() implements HostFault {}

    record BadAccess(String message) implements HostFault {}

    /** The exception is not of the program's making. */
    record Foreign() implements HostFault {}

    static HostFault of(Throwable thrown) {
        return switch (thrown) {
            case LLVMExitException exit -> new Exit(exit.getExceptionExitStatus());
            case Aborts.Aborted aborted -> new Abort(String.valueOf(aborted.getMessage()));
            case LLVMUserException _ -> new Abort("nothing catches the exception that is thrown here");
            case LLVMStackOverflowError _, StackOverflowError _ -> new StackOverflow();
            case LLVMNativePointerException _ ->
                new BadAccess("segmentation fault: this call goes through a bad function pointer");
            case LLVMLinkerException missing -> new Unrunnable(undefined(String.valueOf(missing.getMessage())));
            case AbstractTruffleException other -> new Unrunnable(unsupported(String.valueOf(other.getMessage())));
            case ArithmeticException _ when isFromSulong(thrown) -> new DivisionByZero();
            default -> new Foreign();
        };
    }

    private static String unsupported(String message) {
        if (message.equals("FP80")) {
            return "long double is not supported on Windows; use double, or run the program under WSL 2";
        }
        if (message.contains("FP128") || message.endsWith("Type: half")) {
            return "host code cannot compute with " + (message.contains("FP128") ? "__float128" : "_Float16")
                    + "; use float, double or long double";
        }
        // After an instruction that it lacks, Sulong lists all that it has.
        return "host code cannot run: " + message.lines().findFirst().orElse("").replaceFirst(": ASM error.*", "");
    }

    /** Rewords Sulong's "External function f cannot be found." */
    private static String undefined(String message) {
        String[] words = message.split(" ", -1);
        if (!message.endsWith(" cannot be found.") || words.length < 5) {
            return message;
        }
        return "undefined reference to '" + words[words.length - 4]
                + (Libc.standIn().isPresent()
                        ? "', which accrun lacks on Windows; run the program under WSL 2"
                        : "'; add the file that defines it, or its library with -l");
    }

    private static boolean isFromSulong(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith("java.") && !HotMethods.isArithmetic(frame))
                .findFirst()
                .filter(frame ->
                        frame.getClassName().startsWith("com.oracle.truffle.llvm.") || HotMethods.isGenerated(frame))
                .isPresent();
    }
}
