package dev.ballast.migration.harness;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.io.ByteArrayResource;

/** The tables and the YAML of one guide. */
record Page(List<Line> lines, Map<String, Object> yaml) {

    private static final Pattern TEST_NAME = Pattern.compile("<!-- (\\w+) -->");
    private static final Pattern YAML = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);

    /** A row of a table, with the cells by their headings. The first cell is the other library's. */
    record Line(String test, Map<String, Cell> cells) {}

    static Page read(String file) throws IOException {
        String text = Files.readString(Path.of("../../docs/migrate", file));
        Map<String, Object> yaml = new LinkedHashMap<>();
        YAML.matcher(text).results().forEach(block -> {
            YamlPropertiesFactoryBean parser = new YamlPropertiesFactoryBean();
            parser.setResources(new ByteArrayResource(block.group(1).getBytes(StandardCharsets.UTF_8)));
            parser.getObject().forEach((key, value) -> yaml.put((String) key, value));
        });
        List<Line> lines = new ArrayList<>();
        for (String paragraph : text.split("\n\n")) {
            if (paragraph.lines().anyMatch(line -> line.startsWith("|"))) {
                lines.addAll(table(paragraph.lines().toList()));
            }
        }
        return new Page(lines, yaml);
    }

    private static List<Line> table(List<String> rows) {
        List<String> headings = split(rows.get(0));
        List<Line> lines = new ArrayList<>();
        for (String row : rows.subList(2, rows.size())) {
            Matcher test = TEST_NAME.matcher(row);
            if (!test.find()) {
                throw new AssertionError("This row names no test. Add <!-- nameOfItsTest --> to it: " + row);
            }
            List<String> texts = split(row);
            Map<String, Cell> cells = new LinkedHashMap<>();
            for (int i = 0; i < headings.size(); i++) {
                Cell cell = Cell.of(texts.get(i));
                boolean inherits = !lines.isEmpty() && !headings.get(i).equals(Guide.TO_KEEP);
                cells.put(
                        headings.get(i),
                        inherits ? cell.orAnnotatedAs(lines.get(0).cells.get(headings.get(i))) : cell);
            }
            lines.add(new Line(test.group(1), cells));
        }
        return lines;
    }

    private static List<String> split(String row) {
        return Pattern.compile("\\|")
                .splitAsStream(row.substring(1))
                .map(String::strip)
                .toList();
    }
}
