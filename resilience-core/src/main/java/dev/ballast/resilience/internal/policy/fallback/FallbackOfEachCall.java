package dev.ballast.resilience.internal.policy.fallback;

import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Policy;

/** Marks a method whose calls bring their own fallbacks. Only its declared criticality says that those answer. */
public record FallbackOfEachCall<I>() implements MethodDeclaration.Detail<I> {

    @Override
    public Policy policy() {
        return FallbackPolicy.DEGRADABLE;
    }
}
