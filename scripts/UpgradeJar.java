import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rewrites a jar's classes, in place, as Java 8's. The start-up cache leaves out classes without stack maps, and
 * loading picocli's, which are Java 5's, would take a quarter of every start.
 */
public final class UpgradeJar {
    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        ClassTransform upgrade = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen(ClassTransform.endHandler(builder -> builder.with(ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0))));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
                FileSystem files = FileSystems.newFileSystem(jar);
                Stream<Path> paths = Files.walk(files.getPath("/picocli"))) {
            ClassFile classes = ClassFile.of(
                    ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                    ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
            for (Path file : paths.filter(path -> path.toString().endsWith(".class")).toList()) {
                Files.write(file, classes.transformClass(classes.parse(file), upgrade));
            }
        }
    }
}
