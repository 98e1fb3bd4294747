package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds work that leaves a transaction behind, because isolation or hedging runs it on another thread. */
final class TransactionThreadCheck {

    private static final String CODE = "leaves-transaction";

    private static final Set<String> JOINS = Set.of("REQUIRED", "MANDATORY", "NESTED", "SUPPORTS");

    private TransactionThreadCheck() {}

    static Optional<Finding> in(ProtectedMethod method, ApplicationBeans beans) {
        boolean isolated = method.has(TimeLimitPolicy.TIME_LIMIT)
                && method.pipeline().settings().get(TimeLimitPolicy.ISOLATE);
        // A blocking call inside a transaction is not hedged.
        if (!isolated && (!method.has(HedgePolicy.HEDGE) || method.signature().blocks())) {
            return Optional.empty();
        }
        String cause = isolated ? "isolate = true" : "@Hedged";
        String own = propagation(method.type(), method.method());
        if (JOINS.contains(own)) {
            return Optional.of(method.finding(
                    CODE,
                    "It is @Transactional with " + own + ", but " + cause
                            + " runs it on another thread. There it cannot "
                            + "join its caller's transaction, and it can commit after the caller has given up.",
                    "Remove " + cause + ", or use REQUIRES_NEW if a transaction of its own is meant."));
        }
        if (!own.isEmpty()) {
            return Optional.empty();
        }
        List<String> callers = beans.usersOf(method.bean()).stream()
                .flatMap(user -> beans.callers(user.type(), method.type(), method.method()).stream()
                        .filter(caller -> isTransactional(user.type(), caller))
                        .map(caller -> MethodSignature.placeOf(user.type(), caller)))
                .sorted()
                .toList();
        return callers.isEmpty()
                ? Optional.empty()
                : Optional.of(method.finding(
                        CODE,
                        "It is called inside the transaction of " + String.join(" and ", callers) + ", but " + cause
                                + " runs it on another thread. It sees none of that transaction's writes, and is not rolled back with it.",
                        "Call it before or after the transaction, or remove " + cause + "."));
    }

    static boolean isTransactional(Class<?> type, Method method) {
        return ForeignAnnotations.IN_A_TRANSACTION.contains(propagation(type, method));
    }

    /** Empty if the method is not transactional. */
    private static String propagation(Class<?> type, Method method) {
        return ForeignAnnotations.propagations(type, method).findFirst().orElse("");
    }
}
