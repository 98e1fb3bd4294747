package com.acme;

import io.github.resilience4j.core.IntervalBiFunction;
import io.github.resilience4j.core.functions.Either;
import org.springframework.web.client.RestClientResponseException;

/** The usual reason for an application to compute its own pauses. */
public class ObeyRetryAfter implements IntervalBiFunction<Object> {

    @Override
    public Long apply(Integer attempt, Either<Throwable, Object> outcome) {
        RestClientResponseException response = (RestClientResponseException) outcome.getLeft();
        return 1000 * Long.parseLong(response.getResponseHeaders().getFirst("Retry-After"));
    }
}
