package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.spring.internal.findings.diagnosis.CallInstruction.Receiver;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds calls on {@code this} that skip the policies of the method they call. */
final class SelfInvocationCheck {

    private SelfInvocationCheck() {}

    /** These are the annotated methods of one bean. */
    static List<Finding> in(List<ProtectedMethod> methods, ApplicationBeans beans) {
        Map<String, ProtectedMethod> bySignature = new HashMap<>();
        methods.forEach(method -> bySignature.put(MethodBody.signatureOf(method.method()), method));
        Class<?> type = methods.get(0).type();
        if (!CallGraph.mayCall(type, bySignature.keySet())) {
            return List.of();
        }
        CallGraph graph = beans.graphOf(type);

        Map<ProtectedMethod, Set<String>> callers = new LinkedHashMap<>();
        for (MethodBody entry : graph.entries()) {
            for (CallInstruction call : graph.callsFrom(entry, helper -> helper.isPrivate() || helper.generated())) {
                ProtectedMethod callee = call.receiver() == Receiver.THIS ? bySignature.get(call.signature()) : null;
                // The code of a listed bean is not the application's to change.
                if (callee != null && !callee.listed() && !covers(bySignature.get(entry.signature()), callee)) {
                    callers.computeIfAbsent(callee, any -> new TreeSet<>()).add(entry.place());
                }
            }
        }

        List<Finding> findings = new ArrayList<>();
        callers.forEach(
                (callee, places) -> findings.add(
                        callee.finding(
                                "self-invocation",
                                "It is called on 'this' from " + String.join(" and ", places)
                                        + ". Such a call does not pass the proxy, so none of its policies apply.",
                                "Move the method to another bean, call it on an injected reference to this bean, or annotate the caller too.")));
        return findings;
    }

    /** Whether the caller has the callee's policies already, as an overload or through a type's annotations. */
    private static boolean covers(@Nullable ProtectedMethod caller, ProtectedMethod callee) {
        return callee.pipeline().policies().isEmpty()
                || (caller != null
                        && caller.dependency().equals(callee.dependency())
                        && caller.pipeline()
                                .policies()
                                .containsAll(callee.pipeline().policies()));
    }
}
