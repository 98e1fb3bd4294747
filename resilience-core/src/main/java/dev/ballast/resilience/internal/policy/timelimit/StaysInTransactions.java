package dev.ballast.resilience.internal.policy.timelimit;

import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Policy;

/** Marks a method that is isolated without having asked for it. A call that starts inside a transaction is then not. */
public record StaysInTransactions<I>() implements MethodDeclaration.Detail<I> {

    @Override
    public Policy policy() {
        return TimeLimitPolicy.TIME_LIMIT;
    }
}
