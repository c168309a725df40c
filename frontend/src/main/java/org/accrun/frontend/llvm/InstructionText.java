package org.accrun.frontend.llvm;

import java.util.List;

/** The text of an instruction, and where its parts lie in it. An edit replaces parts, so all else about the instruction is kept. */
record InstructionText(
        String text, Definitions definitions, List<Span> operands, List<Span> labels, Span type, Span arguments) {
    /** From one index of the text up to another. */
    record Span(int start, int end) {
        static final Span NONE = new Span(0, 0);
    }

    /** Reads the instruction in which these spans, in the order of the text, are replaced. */
    Instruction replace(List<Span> spans, List<String> replacements) {
        StringBuilder edited = new StringBuilder();
        int at = 0;
        for (int i = 0; i < spans.size(); i++) {
            edited.append(text, at, spans.get(i).start()).append(replacements.get(i));
            at = spans.get(i).end();
        }
        return InstructionReader.read(edited.append(text, at, text.length()).toString(), definitions);
    }

    Instruction replace(Span span, String replacement) {
        return replace(List.of(span), List.of(replacement));
    }

    String at(Span span) {
        return text.substring(span.start(), span.end());
    }
}
