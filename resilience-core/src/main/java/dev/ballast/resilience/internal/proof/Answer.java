package dev.ballast.resilience.internal.proof;

/** What came back for a write, in the terms of its protocol. */
public sealed interface Answer permits HttpAnswer, RpcAnswer, SqlAnswer {

    /** What it proves about a write that did, or did not, carry an idempotency key. */
    Meaning meaning(boolean keyed);
}
