package org.accrun.tests.fuzz.programs;

/** Elements as the program names them. Which {@link Range} they are depends on the values of its variables. */
record Span(String pointer, Amount offset, int length) {
    static Span of(String pointer, int offset, int length) {
        return new Span(pointer, Amount.of(offset), length);
    }

    Span part(int start, int partLength) {
        return new Span(pointer, offset.plus(start), partLength);
    }

    String at(String index) {
        return pointer + "[" + (startsAtPointer() ? "" : offset + " + ") + index + "]";
    }

    String first() {
        return pointer + "[" + offset + "]";
    }

    /** The address of its first element. */
    @Override
    public String toString() {
        return startsAtPointer() ? pointer : pointer + " + " + offset;
    }

    private boolean startsAtPointer() {
        return offset.equals(Amount.of(0));
    }
}
