package example.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import example.support.Remote.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(
        classes = {BatchJobTest.Automatic.class, CrmClient.class, ContactExport.class},
        webEnvironment = SpringBootTest.WebEnvironment.NONE)
@BallastTest
@DirtiesContext
@ExtendWith(OutputCaptureExtension.class)
class BatchJobTest {
    private static final Remote CRM = new Remote();

    @Autowired
    BallastKit ballast;

    @Autowired
    ContactExport export;

    @EnableAutoConfiguration
    static class Automatic {}

    @EnableScheduling
    static class Scheduling {}

    @DynamicPropertySource
    static void register(DynamicPropertyRegistry registry) {
        propertiesFor(CRM).forEach((name, value) -> registry.add(name, () -> value));
    }

    @AfterAll
    static void stop() {
        CRM.close();
    }

    @Test
    void anOutageEndsTheRunAfterFiveFailuresAndTheNextRunSendsTheRest(CapturedOutput output) {
        CRM.answer(request -> new Reply(request.number() <= 10 ? 204 : 503, ""));
        long start = System.nanoTime();
        export.run();

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(14 * 50));
        assertThat(contactsSentAfter(10)).containsExactly("11", "11", "11", "11", "12");
        assertThat(ballast).hasBreaker("crm", "open").hasNoFindings();
        assertThat(output).contains("The export stops until its next run: breaker-open");

        CRM.answer(204, "");
        ballast.advance(Duration.ofMinutes(5));
        export.run();

        assertThat(contactsSentAfter(15)).containsExactly("13", "14", "15", "11", "12");
        assertThat(ballast).hasBreaker("crm", "closed");
    }

    @Test
    void aShutdownEndsThePauseAndTheRun(CapturedOutput output) {
        try (var down = new Remote()) {
            var application = Examples.start(
                    List.of(Scheduling.class, CrmClient.class, ContactExport.class),
                    RecipeProperties.asLines(propertiesFor(down)));
            try (application) {
                await().pollInterval(Duration.ofMillis(10))
                        .until(() -> !down.requests().isEmpty());
            }

            assertThat(down.requests()).extracting(Request::uri).containsOnly("/contacts/1");
            assertThat(output).contains("Contact 1 was not exported", "shutting-down");
        }
    }

    private static Map<String, String> propertiesFor(Remote crm) {
        Map<String, String> properties = RecipeProperties.of("batch-job.md");
        properties.put("crm.url", crm.url());
        properties.put("spring.sql.init.schema-locations", "classpath:example/recipes/contacts.sql");
        return properties;
    }

    private static List<String> contactsSentAfter(int requests) {
        return CRM.requests().stream()
                .skip(requests)
                .map(request -> request.uri().substring("/contacts/".length()))
                .toList();
    }
}
