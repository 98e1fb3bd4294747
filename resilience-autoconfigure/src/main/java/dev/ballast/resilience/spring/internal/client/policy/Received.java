package dev.ballast.resilience.spring.internal.client.policy;

/**
 * The result of an attempt that got a response.
 *
 * @param <R> the client's type of response
 */
public sealed interface Received<R> permits Received.Whole, OpenResponse {

    ResponseHead head();

    /** The response, for the caller to have. */
    R handOver();

    /**
     * A response that is in memory and holds no connection. It needs no closing, so the caller can still have it if the
     * retry that was to follow is rejected.
     */
    record Whole<R>(ResponseHead head, R handOver) implements Received<R> {}
}
