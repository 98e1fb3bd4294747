package dev.ballast.vendors.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.TimeLimitException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The manual's recipe for an SDK, with the properties that its page shows. */
@Tag("slow")
class InvoiceStoreTest {

    private final MockService service = new MockService();
    private final App app = App.start(context -> context.register(InvoiceStore.class), propertiesFor(service));
    private final InvoiceStore invoices = app.context().getBean(InvoiceStore.class);

    @AfterEach
    void close() {
        app.close();
        service.close();
    }

    @Test
    void aReadIsOneRequest() {
        service.answers(200, "pdf");

        assertThat(invoices.read("17")).asString().isEqualTo("pdf");
        assertThat(service.requests).hasSize(1);
        assertThat(app.findings("no-time-limit")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 503})
    void ballastMakesThreeAttemptsAndTheSdkAddsNone(int status) {
        service.answers(status, Sdk.AWS.error(status, "InternalError"));

        Throwable failure = catchThrowable(() -> invoices.read("17"));

        assertThat(failure).isInstanceOf(S3Exception.class);
        assertThat(failure.getSuppressed())
                .singleElement()
                .asString()
                .contains("Retrying 'invoices' stopped after 3 attempts: max-attempts");
        assertThat(service.requests).hasSize(3);
    }

    @Test
    void aMissingObjectIsAnAnswer() {
        service.answers(404, Sdk.AWS.error(404, "NoSuchKey"));

        assertThatThrownBy(() -> invoices.read("17")).isInstanceOf(NoSuchKeyException.class);
        assertThat(service.requests).hasSize(1);
    }

    @Test
    void theSdksTimeoutEndsEachAttempt() {
        service.hangs();

        assertThatThrownBy(() -> invoices.read("17")).isInstanceOf(ApiCallAttemptTimeoutException.class);
        assertThat(service.requests).hasSize(3);
    }

    @Test
    void anInterruptAloneDoesNotEndTheWait() {
        service.answers(200, "pdf");
        invoices.read("17");
        service.hangs();
        Guard<String> limited = app.guard()
                .timeLimit(limit -> limit.attempt(Duration.ofSeconds(1)))
                .build();
        long start = System.nanoTime();

        assertThatThrownBy(() -> limited.call(() -> Arrays.toString(invoices.read("17"))))
                .isInstanceOf(TimeLimitException.class);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void aWriteWhoseReplyIsLostIsRepeatedWithoutAFinding() {
        service.losesReplies();

        assertThatThrownBy(() -> invoices.save("17", new byte[] {1})).isInstanceOf(SdkClientException.class);
        assertThat(service.requests).hasSize(3);
        assertThat(app.findings("write-not-seen")).isEmpty();
    }

    @Test
    void theBreakerOpensAfterTwentyFailedAttempts() {
        service.answers(503, Sdk.AWS.error(503, "SlowDown"));
        for (int i = 0; i < 20; i++) {
            catchThrowable(() -> invoices.read("17"));
        }

        assertThatThrownBy(() -> invoices.save("17", new byte[] {1})).isInstanceOf(CallRejectedException.class);
        assertThat(service.requests).hasSize(20);
    }

    private static String[] propertiesFor(MockService service) {
        try {
            Stream<String> shown = Files.readAllLines(Path.of("../../docs/recipes/vendor-sdk.md")).stream()
                    .dropWhile(line -> !line.equals("```properties"))
                    .skip(1)
                    .takeWhile(line -> !line.equals("```"))
                    .filter(line -> !line.startsWith("s3.endpoint"));
            return Stream.concat(shown, Stream.of("s3.endpoint=" + service.url()))
                    .toArray(String[]::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
