package org.accrun.language;

import com.oracle.truffle.api.TruffleFile;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has Truffle read a program's files as bytes, since bitcode is no text and C's comments may be in any encoding. */
public final class FileTypes implements TruffleFile.FileTypeDetector {
    static final Pattern EXTENSION = Pattern.compile("(?i)\\.(c|cpp|cxx|cc|c\\+\\+|cp|bc)$");

    /** For Truffle. */
    public FileTypes() {}

    @Override
    public @Nullable String findMimeType(TruffleFile file) {
        return EXTENSION.matcher(file.getPath()).find() ? ProgramInputs.FILE : null;
    }

    @Override
    public @Nullable Charset findEncoding(TruffleFile file) {
        return null;
    }
}
