import java.io.IOException;
import java.nio.file.Path;
import org.graalvm.polyglot.Engine;

/** Unpacks the native libraries of Truffle and Sulong, which else would go into each user's cache, unchecked. */
public final class UnpackResources {
    public static void main(String[] arguments) throws IOException {
        Engine.copyResources(Path.of(arguments[0]));
    }
}
