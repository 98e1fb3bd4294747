package dev.ballast.resilience.spring.internal.findings.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.CircuitBreaker;
import dev.ballast.resilience.annotation.Retryable;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.http.ResponseEntity;
import org.springframework.web.reactive.function.client.ClientResponse;
import reactor.core.publisher.Mono;

class RawResponseCheckTest {

    static class Client {

        @CircuitBreaker
        Mono<ClientResponse> reactive() {
            return Mono.empty();
        }

        @Retryable
        CompletableFuture<HttpResponse<String>> jdk() {
            return new CompletableFuture<>();
        }

        @Retryable
        ClassicHttpResponse apache() {
            return null;
        }

        @CircuitBreaker
        Mono<ResponseEntity<String>> judged() {
            return Mono.empty();
        }

        @Bulkhead
        HttpResponse<String> onlyCounted() {
            return null;
        }
    }

    static class OfExceptions implements FailureClassifier {

        @Override
        public FailureKind classify(Throwable failure) {
            return null;
        }
    }

    static class OfResults extends OfExceptions {

        @Override
        public FailureKind classifyResult(Object result) {
            return result instanceof HttpResponse<?> response && response.statusCode() >= 500
                    ? FailureKind.FAILED
                    : null;
        }
    }

    @Test
    void aResponseWhoseStatusNoPolicySeesIsReported() {
        assertThat(Diagnosed.byMethod("status-not-seen", Diagnosed.application(Client.class, OfExceptions.class)))
                .containsOnlyKeys("reactive", "jdk", "apache");
    }

    @Test
    void aClassifierOfResultsIsTrustedToJudgeIt() {
        assertThat(Diagnosed.byMethod("status-not-seen", Diagnosed.application(Client.class, OfResults.class)))
                .isEmpty();
    }

    @Test
    void aNamedClassifierIsTrustedOnlyWhereItIsNamed() {
        ApplicationContextRunner application = Diagnosed.application(Client.class, OfResults.class);

        assertThat(Diagnosed.byMethod(
                        "status-not-seen",
                        application.withPropertyValues("resilience.dependencies.client.classifier=ofResults")))
                .isEmpty();
        assertThat(Diagnosed.byMethod(
                        "status-not-seen",
                        application.withPropertyValues("resilience.dependencies.other.classifier=ofResults")))
                .containsOnlyKeys("reactive", "jdk", "apache");
    }
}
