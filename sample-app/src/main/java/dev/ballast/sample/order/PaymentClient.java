package dev.ballast.sample.order;

import static java.util.Objects.requireNonNull;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.annotation.Bulkhead;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.annotation.TimeLimit;
import dev.ballast.sample.stub.Stubs;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

/** Critical, and not safe to repeat unless the provider can recognise the repeat. */
@Service
@Dependency("payment")
class PaymentClient {
    record Charge(long cents, String currency) {}

    record Receipt(String id, long cents, String currency) {}

    private final RestClient http;

    PaymentClient(RestClient.Builder builder, Stubs stubs) {
        http = builder.baseUrl(stubs.url("payment")).build();
    }

    // snippet: charge
    @TimeLimit(attempt = "1s", total = "4s")
    @Retryable(idempotency = Idempotency.KEYED) // every attempt carries the same Idempotency-Key
    @Bulkhead
    Receipt charge(String key, Charge charge) {
        return requireNonNull(http.post()
                .uri("/charges")
                .header("Idempotency-Key", key)
                .body(charge)
                .retrieve()
                .body(Receipt.class));
    }
    // end snippet

    /** Empty if the provider knows no such charge, or cannot be asked. */
    @Degradable
    @TimeLimit(total = "1s")
    @Bulkhead
    Optional<Receipt> receiptFor(String key) {
        return Arrays.stream(http.get().uri("/charges/{key}", key).retrieve().body(Receipt[].class))
                .findFirst();
    }
}
