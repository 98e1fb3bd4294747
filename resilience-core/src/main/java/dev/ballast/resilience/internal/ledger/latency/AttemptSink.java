package dev.ballast.resilience.internal.ledger.latency;

/** Hears of every attempt of one dependency, on the thread where it ends. It must be quick, and must not throw. */
@FunctionalInterface
public interface AttemptSink {

    void record(AttemptOutcome outcome, long nanos);
}
