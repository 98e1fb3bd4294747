package dev.ballast.migration;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;

/** The beans that the guides show and their rows name. */
class Classifiers {

    // snippet: every
    @Bean
    FailureClassifier everyException() {
        return new FailureClassifier() {
            @Override
            public FailureKind classify(Throwable failure) {
                return FailureKind.FAILED;
            }

            @Override
            public FailureKind classifyResult(Object result) { // a returned error is left to the caller
                return result instanceof ResponseEntity<?> reply
                                && reply.getStatusCode().isError()
                        ? FailureKind.CALLER
                        : null;
            }
        };
    }
    // end snippet

    // snippet: predicates
    @Bean
    FailureClassifier ioOnly() {
        return failure -> failure instanceof IOException ? FailureKind.FAILED : FailureKind.REFUSED;
    }

    @Bean
    FailureClassifier pending() {
        return new FailureClassifier() {
            @Override
            public FailureKind classify(Throwable failure) {
                return FailureKind.TRANSIENT;
            }

            @Override
            public FailureKind classifyResult(Object result) {
                return "pending".equals(result) ? FailureKind.TRANSIENT : null;
            }
        };
    }

    // snippet: busy
    @Bean
    FailureClassifier busy() {
        return failure -> "busy".equals(failure.getMessage()) ? FailureKind.TRANSIENT : FailureKind.REFUSED;
    }
    // end snippet
}
