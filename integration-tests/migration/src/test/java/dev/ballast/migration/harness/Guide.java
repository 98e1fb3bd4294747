package dev.ballast.migration.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.migration.harness.Page.Line;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.springframework.context.ApplicationContext;
import org.springframework.util.StringUtils;

/**
 * Turns the rows of a guide into beans, and gives each test the {@link Row} that names it. It fails if a row has no
 * test, or a test no row.
 */
public final class Guide implements BeforeAllCallback, AfterAllCallback, ParameterResolver {

    /** The headings of the columns that run with the guide's YAML. */
    private static final List<String> EQUIVALENT = List.of("Exact equivalent", "Nearest");

    /** The heading of the column that runs with Ballast's own defaults. */
    private static final String RENAMED = "Only renamed";

    /** The heading of the column whose code is added to that one's. */
    static final String TO_KEEP = "To keep the old behaviour";

    private final String file;
    private final Library library;
    private final Class<?> configuration;
    private final Map<String, Line> lines = new HashMap<>();
    private final List<Subject> withOwnDefaults = new ArrayList<>();
    private final List<Subject> withGuidesDefaults = new ArrayList<>();
    private Application before;
    private Application after;

    /** @param configuration enables the other library, and has the beans that the rows name */
    public Guide(String file, Library library, Class<?> configuration) {
        this.file = file;
        this.library = library;
        this.configuration = configuration;
    }

    /** The application of the other library, in which Ballast has its own defaults. */
    public ApplicationContext before() {
        return before.context;
    }

    /** The application with the guide's YAML for Ballast. */
    public ApplicationContext after() {
        return after.context;
    }

    @Override
    public void beforeAll(ExtensionContext test) throws IOException {
        if (before != null) {
            return; // A nested class.
        }
        Page page = Page.read(file);
        assertThat(page.lines().stream().map(Line::test))
                .as("The rows of %s and the tests that take a Row", file)
                .containsExactlyInAnyOrderElementsOf(testsOfRows(test.getRequiredTestClass()));
        page.lines().forEach(this::add);
        List<Subject> all = new ArrayList<>(withOwnDefaults);
        all.addAll(withGuidesDefaults);
        ClassLoader loader = Compiler.compile(file, all);
        Map<Boolean, Map<String, Object>> yaml = page.yaml().entrySet().stream()
                .collect(Collectors.partitioningBy(
                        property -> property.getKey().startsWith("resilience."),
                        Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        before = new Application(withOwnDefaults, loader, yaml.get(false), configuration);
        after = new Application(withGuidesDefaults, loader, yaml.get(true), configuration);
    }

    @Override
    public void afterAll(ExtensionContext test) {
        if (after != null && test.getEnclosingTestClasses().isEmpty()) {
            before.context.close();
            after.context.close();
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
        return parameter.getParameter().getType() == Row.class;
    }

    @Override
    public Row resolveParameter(ParameterContext parameter, ExtensionContext test) {
        return row(test.getRequiredTestMethod().getName());
    }

    public Row row(String test) {
        Line line = lines.get(test);
        return new Row(
                find(before, withOwnDefaults, line, "Old"),
                line.cells().containsKey(RENAMED)
                        ? find(before, withOwnDefaults, line, "Kept")
                        : find(after, withGuidesDefaults, line, "New"),
                find(before, withOwnDefaults, line, "Renamed"));
    }

    private void add(Line line) {
        lines.put(line.test(), line);
        Cell old = line.cells().values().iterator().next();
        Subject.Returns returns = Subject.Returns.namedIn(old);
        withOwnDefaults.add(new Subject(className(line, "Old"), library, old, returns));
        line.cells().forEach((heading, cell) -> {
            if (EQUIVALENT.contains(heading)) {
                withGuidesDefaults.add(new Subject(className(line, "New"), Library.BALLAST, cell, returns));
            } else if (heading.equals(RENAMED)) {
                Cell kept = cell.with(line.cells().get(TO_KEEP));
                withOwnDefaults.add(new Subject(className(line, "Renamed"), Library.BALLAST, cell, returns));
                withOwnDefaults.add(new Subject(className(line, "Kept"), Library.BALLAST, kept, returns));
            }
        });
    }

    private static Side find(Application application, List<Subject> subjects, Line line, String role) {
        return subjects.stream()
                .filter(subject -> subject.className().equals(className(line, role)))
                .findFirst()
                .map(application::side)
                .orElse(null);
    }

    private static String className(Line line, String role) {
        return StringUtils.capitalize(line.test()) + role;
    }

    private static List<String> testsOfRows(Class<?> type) {
        List<String> names =
                AnnotationSupport.findAnnotatedMethods(type, Test.class, HierarchyTraversalMode.TOP_DOWN).stream()
                        .filter(method ->
                                Arrays.asList(method.getParameterTypes()).contains(Row.class))
                        .map(Method::getName)
                        .collect(Collectors.toCollection(ArrayList::new));
        for (Class<?> nested : type.getDeclaredClasses()) {
            names.addAll(testsOfRows(nested));
        }
        return names;
    }
}
