package org.accrun.compiler.pass;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.accrun.compiler.ir.Expr;
import org.accrun.compiler.ir.Stmt;
import org.accrun.compiler.ir.Trees;
import org.accrun.compiler.ir.Var;
import org.accrun.compiler.ir.text.IrParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpandAddressesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | i8[p] = 0; x = x + 1
            true  | if n > 3 { i8[p] = 0 }; x = 2L
            false | x = x + 1; i8[p] = 0
            false | if n > 3 { x = 2L }; i8[p] = 0
            false | for i = 0L to n step 1 { i8[p] = 0; x = x + 1 }
            """)
    void anAddressIsExpandedOnlyWhileItsVariablesKeepTheirValues(boolean expanded, String rest) {
        List<Stmt> body = IrParser.parseKernel(
                        "kernel k(a:ptr, n:i64) group 64 {\nx = i64[a]; p = a + x; " + rest + "\n}")
                .body();
        List<Expr> addresses = new ArrayList<>();
        Trees.visit(ExpandAddresses.run(body), stmt -> {
            if (stmt instanceof Stmt.Store store) {
                addresses.add(store.address());
            }
        });
        assertEquals(expanded, !(addresses.getFirst() instanceof Var));
    }
}
