package dev.ballast.resilience.internal.proof;

/**
 * The status that ended a gRPC call.
 *
 * @param httpStatus the HTTP status that means the same
 * @param pushback whether the server said when to try again
 */
public record RpcAnswer(int httpStatus, boolean pushback) implements Answer {

    @Override
    public Meaning meaning(boolean keyed) {
        return new HttpAnswer(httpStatus, pushback).meaning(keyed);
    }
}
