package dev.ballast.resilience.spring;

import java.time.Duration;

/**
 * The application event for a retry. It is made as the retry starts, after its pause, and published on a thread of
 * Ballast's own.
 *
 * @param dependency the dependency's name
 * @param method the method's name, or the guard's
 * @param attempt the number of the attempt that starts: 2 for the first retry
 * @param pause the pause that was chosen before it
 * @param failure what the attempt before it threw, or an exception that stands for its bad result
 */
public record RetryEvent(String dependency, String method, int attempt, Duration pause, Throwable failure) {}
