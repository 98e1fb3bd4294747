package dev.ballast.vendors.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.CallRejectedException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The client's class is final and package-private, as most SDKs' are. */
class ListedSdkTest {

    @AutoClose
    private final MockService service = new MockService();

    @Test
    void itsReadsAreRetriedAndShareABreakerWhileItsWritesAreLeftAlone() {
        try (App app = App.start(
                context -> context.registerBean(
                        "s3",
                        S3Client.class,
                        () -> Sdk.aws(S3Client.builder().forcePathStyle(true), service.url(), 1)
                                .build()),
                "resilience.dependencies.storage.beans=s3#getObject*",
                "resilience.dependencies.storage.policies=retry, breaker",
                "resilience.dependencies.storage.retry.base-delay=0",
                "resilience.dependencies.storage.breaker.minimum-calls=3")) {
            S3Client s3 = app.context().getBean(S3Client.class);
            service.answers(503, "<Error><Code>ServiceUnavailable</Code></Error>");

            assertThatThrownBy(() -> read(s3)).isInstanceOf(S3Exception.class);
            assertThat(service.requests).hasSize(3);
            assertThatThrownBy(() -> read(s3)).isInstanceOf(CallRejectedException.class);
            assertThatThrownBy(() -> s3.putObject(put -> put.bucket("b").key("k"), RequestBody.empty()))
                    .isInstanceOf(S3Exception.class);
            assertThat(service.requests).hasSize(4);
            assertThat(app.findings("write-not-seen")).isEmpty();
        }
    }

    private static void read(S3Client s3) {
        s3.getObjectAsBytes(get -> get.bucket("b").key("k"));
    }
}
