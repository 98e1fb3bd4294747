package dev.ballast.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Java in the manual is a copy of code that compiles. */
class DocSnippetsTest {

    private static final Pattern FENCE = Pattern.compile(
            "(?:<!-- snippet: (\\S+)#(\\S+) -->\\s*)?^ *```(java|kotlin)\\n(.*?)^ *```",
            Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern MARKER = Pattern.compile("// (snippet: \\S+|end snippet)");
    private static final String THIS_FILE =
            "resilience-autoconfigure/src/test/java/dev/ballast/conventions/DocSnippetsTest.java";

    /** Its blocks are no copies: the consumers' {@code TutorialTest} builds and runs them from the page. */
    private static final Path TUTORIAL = Repository.ROOT.resolve("docs/start/tutorial.md");

    // snippet: answer
    private static final int ANSWER = 42;
    // end snippet

    @Test
    void everySnippetMatchesItsSource() {
        List<String> faults = new ArrayList<>();
        for (Path page : Repository.pages()) {
            if (!page.equals(TUTORIAL)) {
                faultsIn(Repository.read(page)).forEach(fault -> faults.add(page.getFileName() + ": " + fault));
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void onlyWhiteSpaceMayDiffer() {
        String page =
                "<!-- snippet: " + THIS_FILE + "#answer -->\n```java\nprivate static final\n int ANSWER = %d;\n```";

        assertThat(faultsIn(page.formatted(ANSWER))).isEmpty();
        assertThat(faultsIn(page.formatted(7))).singleElement().asString().contains("differs");
    }

    @Test
    void javaWithoutASourceIsAFault() {
        assertThat(faultsIn("```java\nint a;\n```")).hasSize(1);
        assertThat(faultsIn("<!-- snippet: Gone.java#a -->\n```java\nint a;\n```"))
                .hasSize(1);
    }

    private static List<String> faultsIn(String page) {
        List<String> faults = new ArrayList<>();
        Matcher fence = FENCE.matcher(page);
        while (fence.find()) {
            String shown = fence.group(4);
            if (fence.group(1) == null) {
                if (fence.group(3).equals("java")) {
                    faults.add("no snippet marker before: "
                            + shown.lines().findFirst().orElse(""));
                }
                continue;
            }
            String place = fence.group(1) + "#" + fence.group(2);
            Optional<String> source = snippet(Repository.ROOT.resolve(fence.group(1)), fence.group(2));
            if (source.isEmpty()) {
                faults.add(place + " does not exist");
            } else if (!essence(source.get()).equals(essence(shown))) {
                faults.add("the copy of " + place + " differs from:\n" + source.get());
            }
        }
        return faults;
    }

    private static Optional<String> snippet(Path file, String name) {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        Matcher region = Pattern.compile(
                        "// snippet: " + Pattern.quote(name) + "\\n(.*?)// end snippet", Pattern.DOTALL)
                .matcher(Repository.read(file));
        return region.find() ? Optional.of(region.group(1)) : Optional.empty();
    }

    private static String essence(String code) {
        return MARKER.matcher(code).replaceAll("").replaceAll("\\s", "");
    }
}
