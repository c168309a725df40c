package org.accrun.tools.view;

import java.util.Locale;

/** HTML and SVG text. All that is put into it is escaped, unless it is markup itself. */
final class Markup {
    private final StringBuilder text = new StringBuilder();

    /** Adds a template, with a value in place of each {@code {}}. */
    Markup add(String template, Object... values) {
        String[] parts = template.split("\\{}", -1);
        for (int i = 0; i < values.length; i++) {
            text.append(parts[i])
                    .append(
                            switch (values[i]) {
                                case Markup markup -> markup.text;
                                case Double number -> String.format(Locale.ROOT, "%.1f", number);
                                case Object other ->
                                    other.toString()
                                            .replace("&", "&amp;")
                                            .replace("<", "&lt;")
                                            .replace(">", "&gt;")
                                            .replace("\"", "&quot;");
                            });
        }
        text.append(parts[values.length]).append('\n');
        return this;
    }

    /** Adds text of accrun's own as it is. */
    Markup verbatim(String own) {
        text.append(own);
        return this;
    }

    /** A message, with what stands in backquotes as code. */
    static Markup prose(String message) {
        Markup markup = new Markup();
        String[] parts = message.split("`", -1);
        for (int i = 0; i < parts.length; i++) {
            markup.add(i % 2 == 0 ? "{}" : "<code>{}</code>", parts[i]).inline();
        }
        return markup;
    }

    /** Takes back the end of line after what was added last. */
    Markup inline() {
        text.setLength(text.length() - 1);
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
