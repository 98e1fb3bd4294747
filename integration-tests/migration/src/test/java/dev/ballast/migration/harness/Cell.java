package dev.ballast.migration.harness;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The code in one cell of a table.
 *
 * @param annotations of the protected method, by their names
 * @param methods signatures of fallbacks, each with its own annotations
 * @param properties written as {@code key: value}
 * @param chain calls on a builder or a publisher, which begin with a dot
 * @param names all other code, such as a return type or an exception
 */
record Cell(
        Map<String, String> annotations,
        List<String> methods,
        Map<String, String> properties,
        List<String> chain,
        List<String> names) {

    private static final Pattern CODE = Pattern.compile("`([^`]+)`");
    private static final Pattern METHOD = Pattern.compile("(@\\w+ )?\\w+ \\w+\\(.*\\)");

    static Cell of(String text) {
        Cell cell = new Cell(
                new LinkedHashMap<>(), new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
        CODE.matcher(text).results().map(span -> span.group(1)).forEach(code -> {
            if (code.startsWith(".")) {
                cell.chain.add(code);
            } else if (METHOD.matcher(code).matches()) {
                cell.methods.add(code);
            } else if (code.startsWith("@")) {
                cell.annotations.put(code.split("[@(]")[1], code);
            } else if (code.contains(": ")) {
                String[] parts = code.split(": ", 2);
                cell.properties.put(parts[0], parts[1].replace("\"", ""));
            } else {
                cell.names.add(code);
            }
        });
        return cell;
    }

    /** A row without annotations has those of its table's first row. */
    Cell orAnnotatedAs(Cell first) {
        return annotations.isEmpty() ? new Cell(first.annotations, methods, properties, chain, names) : this;
    }

    /** This cell with the other's code added. An annotation replaces one of the same name. */
    Cell with(Cell changes) {
        Cell both = new Cell(
                new LinkedHashMap<>(annotations),
                new ArrayList<>(methods),
                new LinkedHashMap<>(properties),
                chain,
                names);
        both.annotations.putAll(changes.annotations);
        both.methods.addAll(changes.methods);
        both.properties.putAll(changes.properties);
        return both;
    }
}
