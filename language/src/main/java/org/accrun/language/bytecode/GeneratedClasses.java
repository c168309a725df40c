package org.accrun.language.bytecode;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.attribute.SourceFileAttribute;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds one program's generated classes. Each has one method, {@link #METHOD}, and may have one {@linkplain #pushConstant
 * constant}. A class can be promised, and is then written when the JVM first needs it: code that never runs costs nothing.
 */
final class GeneratedClasses extends ClassLoader {
    static final String METHOD = "run";

    /** The names of the classes start with this. */
    static final String PACKAGE = "accrun.host.";

    /** HotSpot would interpret a longer method for ever, unless it is told otherwise as in {@code lib/jvm}. */
    private static final int LONGEST_METHOD = Integer.getInteger("accrun.longestMethod", 8000);

    private static final String CONSTANT = "constant";

    /** Classes of Java 5 need no stack maps, which take longer to compute than all the rest. */
    private static final ClassFile WRITER =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.DeadCodeOption.KEEP_DEAD_CODE);

    /**
     * @param place what a stack trace shows as its file
     * @param constant its type must be public
     */
    record Recipe(
            MethodTypeDesc type, String place, @Nullable Object constant, BiConsumer<CodeBuilder, ClassDesc> body) {}

    private final Map<String, Supplier<Recipe>> promised = new ConcurrentHashMap<>();
    private final Map<String, Object> constants = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();

    GeneratedClasses() {
        super(GeneratedClasses.class.getClassLoader());
    }

    ClassDesc promise(String hint, Supplier<Recipe> recipe) {
        StringBuilder name = new StringBuilder(PACKAGE).append(hint.replaceAll("\\W", "_"));
        name.setLength(Math.min(name.length(), 100));
        name.append('_').append(count.incrementAndGet());
        promised.put(name.toString(), recipe);
        return ClassDesc.of(name.toString());
    }

    /** Keeps a promise now. If its recipe declines, so does this. */
    Class<?> load(ClassDesc owner) {
        try {
            return loadClass(name(owner));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    MethodHandle handle(ClassDesc owner, MethodType type) {
        try {
            return MethodHandles.publicLookup().findStatic(load(owner), METHOD, type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Supplier<Recipe> recipe = promised.get(name);
        if (recipe == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (this) {
            Class<?> known = findLoadedClass(name);
            if (known != null) {
                return known;
            }
            byte[] bytes = write(ClassDesc.of(name), recipe.get());
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private byte[] write(ClassDesc owner, Recipe recipe) {
        if (recipe.constant() != null) {
            constants.put(name(owner), recipe.constant());
        }
        int fixed = ClassFile.ACC_STATIC | ClassFile.ACC_FINAL;
        return WRITER.build(
                owner,
                type -> type.withVersion(ClassFile.JAVA_5_VERSION, 0)
                        .withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL)
                        .with(SourceFileAttribute.of(recipe.place()))
                        .withField(Memory.FIELD, Memory.UNSAFE, fixed)
                        .withField(CONSTANT, CD_Object, fixed)
                        .withMethodBody(
                                CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, code -> initialise(code, owner))
                        .withMethodBody(METHOD, recipe.type(), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> {
                            code.transforming(
                                    new SizeLimit(), limited -> recipe.body().accept(limited, owner));
                        }));
    }

    private static void initialise(CodeBuilder code, ClassDesc owner) {
        code.getstatic(Support.CLASS, "UNSAFE", CD_Object).checkcast(Memory.UNSAFE);
        code.putstatic(owner, Memory.FIELD, Memory.UNSAFE);
        code.ldc(owner).invokestatic(Support.CLASS, CONSTANT, MethodTypeDesc.of(CD_Object, CD_Class));
        code.putstatic(owner, CONSTANT, CD_Object).return_();
    }

    static void pushConstant(CodeBuilder code, ClassDesc owner, ClassDesc type) {
        code.getstatic(owner, CONSTANT, CD_Object).checkcast(type);
    }

    Object constant(Class<?> generated) {
        return constants.getOrDefault(generated.getName(), "");
    }

    private static String name(ClassDesc owner) {
        return PACKAGE.concat(owner.displayName());
    }

    private static final class SizeLimit implements CodeTransform {
        private int bytes;

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            if (element instanceof LookupSwitchInstruction choice) {
                bytes += 12 + 8 * choice.cases().size();
            } else if (element instanceof java.lang.classfile.Instruction instruction) {
                bytes += instruction.sizeInBytes();
            }
            if (bytes >= LONGEST_METHOD) {
                throw new Declined("too long");
            }
            code.with(element);
        }
    }
}
