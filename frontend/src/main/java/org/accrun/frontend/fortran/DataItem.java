package org.accrun.frontend.fortran;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.accrun.frontend.mlir.FirType;
import org.accrun.frontend.mlir.MlirScanner;
import org.accrun.frontend.mlir.Operation;
import org.accrun.frontend.mlir.SsaValue;

/** One variable or section of a clause. flang has an operation for it, whose result stands for the variable in the construct. */
record DataItem(Operation entry) {
    private static final Pattern LAST_RANGE = Pattern.compile("[(,](-?\\d+)(?:_\\d)?:(-?\\d+)(?:_\\d)?\\)$");

    /** One dimension of a section, counted from 0. */
    record Range(SsaValue first, SsaValue length) {}

    static List<DataItem> of(List<SsaValue> operands) {
        return operands.stream().map(operand -> new DataItem(operand.definer())).toList();
    }

    SsaValue variable() {
        return entry.operand(0);
    }

    boolean isSection() {
        return !entry.segments().get(2).isEmpty() || isEmpty();
    }

    /** At a range of constants that has no elements, flang ends the name and gives no further bounds. */
    private boolean isEmpty() {
        Matcher range = LAST_RANGE.matcher(entry.text("name"));
        return range.find() && Long.parseLong(range.group(2)) < Long.parseLong(range.group(1));
    }

    /** As it is written, without the section. */
    String name() {
        // flang spells a constant subscript with its kind.
        String written = entry.text("name").replaceAll("\\b(\\d+)_8\\b", "$1");
        int depth = 0;
        for (int at = written.length() - 1; isSection() && written.endsWith(")") && at > 0; at--) {
            depth += written.charAt(at) == ')' ? 1 : written.charAt(at) == '(' ? -1 : 0;
            if (depth == 0) {
                return written.substring(0, at);
            }
        }
        return written;
    }

    /** The clause and its modifiers, as a site spells them. */
    String clause() {
        String clause = MlirScanner.word(entry.get("dataClause"))
                .replaceFirst("^acc_(declare_)?", "")
                .replace("update_host", "update_self");
        Set<String> words = new LinkedHashSet<>(List.of(clause.split("_(?=zero|readonly)", -1)));
        Stream.of(entry.get("modifiers").split("\\W+", -1))
                .filter(word -> word.matches("zero|readonly|always(in|out)?|capture"))
                .forEach(words::add);
        return String.join(",", words);
    }

    Range range(FirCode code, Storage storage, int dimension) {
        if (!isSection()) {
            return new Range(code.index(0), code.atLeastZero(storage.extent(dimension)));
        }
        if (isEmpty()) {
            return new Range(code.index(0), code.index(0));
        }
        List<List<SsaValue>> bounds =
                entry.segments().get(2).get(dimension).definer().segments();
        SsaValue first = entry.has(WrittenClauses.FROM_FIRST)
                ? code.index(0)
                : code.convert(bounds.get(0).getFirst(), FirType.INDEX);
        SsaValue last = code.convert(bounds.get(1).getFirst(), FirType.INDEX);
        return new Range(first, code.atLeastZero(code.plus(code.minus(last, first), code.index(1))));
    }

    /** Has the construct use the variable itself. */
    void useOriginal() {
        entry.result().replaceBy(variable());
    }
}
