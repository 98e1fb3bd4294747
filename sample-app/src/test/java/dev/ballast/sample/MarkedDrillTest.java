package dev.ballast.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the commands of the manual as they are printed there. */
@Tag("slow")
class MarkedDrillTest extends RunningShop {
    private static final Pattern STEPS = Pattern.compile("## Try a marked drill.*?```sh(.*?)```", Pattern.DOTALL);
    private static final Pattern STATUS = Pattern.compile("HTTP/1.1 (\\d+)");

    @Test
    void itFailsOnlyTheMarkedRequestsAndStopsAtTheSecond() throws IOException {
        Programs.required("curl");
        Matcher steps = STEPS.matcher(Files.readString(Path.of("../docs/start/sample.md")));
        assertThat(steps.find()).isTrue();

        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", steps.group(1).replace("127.0.0.1:8080", shop.url("")));
        shell.environment().put("no_proxy", "127.0.0.1");
        byte[] output = shell.redirectErrorStream(true).start().getInputStream().readAllBytes();
        inFlight.awaitNone();

        assertThat(STATUS.matcher(new String(output, StandardCharsets.UTF_8)).results())
                .extracting(status -> status.group(1))
                .containsExactly("502", "200", "502");
        JsonNode drills = shop.get("/actuator/drills").json();
        assertThat(drills.required("active")).isEmpty();
        assertThat(drills.requiredAt("/recent/0/ended").asText()).isEqualTo("stop-after");
        assertThat(drills.requiredAt("/recent/0/responses/failed").asInt()).isEqualTo(2);
        JsonNode completeness = shop.get("/actuator/completeness").json();
        assertThat(completeness.requiredAt("/availability/ratio").asDouble()).isOne();
    }
}
