package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows the tutorial from top to bottom, in an empty directory. A free port takes the place of 8080.
 *
 * <p>A block under a line such as {@code `pom.xml`:} is saved as that file, and an {@code sh} block is run. A
 * {@code text} block is the output of the commands before it, and a {@code log} block is a part of the shop's log.
 */
class TutorialTest {
    private static final Pattern STEP = Pattern.compile(
            "(?:^`(?<file>[\\w/.]+)`:\\n\\n)?^```(?<language>\\w+)\\n(?<text>.*?)^```|<(?<dashboard>http://[^>]+)>",
            Pattern.MULTILINE | Pattern.DOTALL);
    private static final String INSTALL = "mvn -DskipTests install";
    private static final String START = "mvn spring-boot:run";

    @TempDir
    Path directory;

    private String output = "";
    private int outputsChecked;

    @Test
    void itNamesTheVersionsOfThisBuild() throws IOException {
        assertThat(page())
                .contains("<version>" + System.getProperty("tutorial.ballast") + "</version>")
                .contains("<version>" + System.getProperty("tutorial.boot") + "</version>");
    }

    @Test
    void everyStepGivesWhatThePageShows() throws Exception {
        String page = page().replace("8080", Integer.toString(freePort()));
        try (var terminals = new Terminals(directory)) {
            for (Matcher step = STEP.matcher(page); step.find(); ) {
                follow(step, terminals);
            }
        }
        assertThat(outputsChecked).isPositive().isEqualTo(page.split("```text").length - 1);
    }

    private void follow(Matcher step, Terminals terminals) throws Exception {
        String text = step.group("text");
        if (step.group("dashboard") != null) {
            assertThat(terminals.run("curl -fL " + step.group("dashboard"))).contains("<html");
            assertThat(terminals.run("curl -f " + step.group("dashboard") + "/state"))
                    .contains("\"reason\":\"reviews\"");
        } else if (step.group("file") != null) {
            terminals.save(step.group("file"), text);
        } else {
            switch (step.group("language")) {
                case "sh" -> type(text.strip(), terminals);
                case "text" -> {
                    assertThat(compact(output)).matches(patternOf(text));
                    outputsChecked++;
                }
                case "log" ->
                    terminals.awaitLog(
                            log -> patternOf(text).matcher(compact(log)).find());
                default -> fail("This block names no file:%n%s", text);
            }
        }
    }

    private void type(String commands, Terminals terminals) throws Exception {
        if (commands.equals(START)) {
            terminals.restartShop();
        } else if (!commands.equals(INSTALL)) { // The build around this test has installed Ballast.
            output = terminals.run(commands);
        }
    }

    /** White space is free, and an ellipsis stands for any text. */
    private static Pattern patternOf(String shown) {
        return Pattern.compile(
                Arrays.stream(compact(shown).split("…", -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
    }

    private static String compact(String text) {
        return text.replaceAll("\\s", "");
    }

    private static String page() throws IOException {
        return Files.readString(Path.of(System.getProperty("tutorial.page"))).replace("\r\n", "\n");
    }

    /** The shop calls itself, so its port must be known before it starts. */
    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
