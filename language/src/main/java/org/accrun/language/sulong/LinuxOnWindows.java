package org.accrun.language.sulong;

import com.oracle.truffle.api.source.Source;
import com.oracle.truffle.llvm.parser.binary.BinaryParser;
import com.oracle.truffle.llvm.runtime.LLVMContext;
import com.oracle.truffle.llvm.runtime.NativeContextExtension;
import com.oracle.truffle.llvm.runtime.types.FunctionType;
import com.oracle.truffle.llvm.runtime.types.PrimitiveType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.WeakHashMap;
import org.accrun.language.sulong.access.PrivateField;
import org.graalvm.polyglot.io.ByteSequence;
import org.jspecify.annotations.Nullable;

/** Lets Sulong on Windows run programs that were compiled for Linux, as all of accrun's are. */
final class LinuxOnWindows {
    private static final String PLATFORM = "com.oracle.truffle.llvm.parser.factories.LinuxAMD64PlatformCapability";
    private static final String LIBRARIES = "META-INF/resources/llvm/native/linux/amd64/lib/";

    private LinuxOnWindows() {}

    /** Sulong has loaded its own C library by now, and no other. */
    static void adapt(LLVMContext context, Path libc) {
        // Windows has functions of the same names that mean something else, so nothing but libc is searched.
        NativeContextExtension natives = context.getContextExtension(NativeContextExtension.class);
        Object library = natives.parseNativeLibrary(libc.toString(), context).call();
        PrivateField.NATIVE_DEFAULT.write(natives, library);
        List<?> others = (List<?>) PrivateField.NATIVE_LIBRARIES.read(natives);
        others.subList(1, others.size()).clear(); // The first is Sulong's own.

        Object signatures = PrivateField.NATIVE_SIGNATURES.read(natives);
        PrivateField.SIGNATURE_CACHE.write(signatures, new CallbackSignatures());

        // The platform decides what a va_list is.
        Object configuration = context.getLanguage().getActiveConfiguration();
        PrivateField.PLATFORM.write(configuration, linux());
    }

    /**
     * A function in a virtual table needs a native address, which libffi on Windows refuses to one with a {@code long
     * double}. Any signature will do for those, because Sulong knows the address again and calls the function itself.
     */
    private static final class CallbackSignatures extends WeakHashMap<FunctionType, Source> {
        private static final Source ANY =
                Source.newBuilder("nfi", "():VOID", "signature").build();

        @Override
        public @Nullable Source get(Object key) {
            return key instanceof FunctionType type
                            && (type.getReturnType().equals(PrimitiveType.X86_FP80)
                                    || type.getArgumentTypes().contains(PrimitiveType.X86_FP80))
                    ? ANY
                    : super.get(key);
        }
    }

    private static Object linux() {
        try {
            Constructor<?> platform = Class.forName(PLATFORM).getDeclaredConstructor(boolean.class);
            platform.setAccessible(true);
            return platform.newInstance(false);
        } catch (ReflectiveOperationException e) {
            throw PrivateField.otherVersion(e);
        }
    }

    /** One of Sulong's libraries for Linux. */
    static Source library(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(ClassLoader.getSystemResourceAsStream(LIBRARIES + name))) {
            return Source.newBuilder("llvm", ByteSequence.create(in.readAllBytes()), name)
                    .build();
        }
    }

    /** The library's bitcode alone, which does not ask for Linux's shared libraries. */
    static Source bare(Source library) {
        ByteSequence bitcode =
                BinaryParser.parse(library.getBytes(), null, null, null).getBitcode();
        return Source.newBuilder("llvm", bitcode, library.getName())
                .internal(true)
                .build();
    }
}
