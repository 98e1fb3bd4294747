package dev.ballast.resilience.spring.internal.client.response;

import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import java.net.http.HttpResponse;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;

/**
 * Reads {@code X-Degraded} in the response that a method returns, for clients that Ballast does not see. As rules for
 * results these cost other methods nothing, and run before a stale value is stored. They find fault with nothing.
 */
final class ReturnedResponses {

    private ReturnedResponses() {}

    static ClassifierRule.ForResults ofJdk(DegradedHeader header) {
        return ClassifierRule.ForResults.of(HttpResponse.class, result -> {
            HttpResponse<?> response = result;
            List<String> lines = response.headers().allValues(DegradedHeader.NAME);
            if (!lines.isEmpty()
                    && header.believed().includes(response.request().uri())) {
                DegradedHeader.reportReturned(response.statusCode(), lines);
            }
            return null;
        });
    }

    /** Apart, because it needs Spring's web module. */
    static final class Entities {

        private Entities() {}

        /** An entity does not say where it came from, so it is believed only if every host is. */
        static ClassifierRule.ForResults rule(DegradedHeader header) {
            boolean believed = header.believed().includes(null);
            return ClassifierRule.ForResults.of(ResponseEntity.class, response -> {
                HttpHeaders headers = response.getHeaders();
                if (believed && headers.getFirst(DegradedHeader.NAME) != null) {
                    DegradedHeader.reportReturned(
                            response.getStatusCode().value(), DegradedHeader.linesIn(headers::forEach));
                }
                return null;
            });
        }
    }
}
