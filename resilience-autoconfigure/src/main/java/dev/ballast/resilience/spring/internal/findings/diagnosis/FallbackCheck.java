package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.ClassFiles;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import dev.ballast.resilience.spring.internal.method.fallback.FallbackResolver;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Finds the fallbacks of one bean that are never called, and the policies that stand on a fallback. */
final class FallbackCheck {

    private static final String CODE = "fallback-not-reached";

    private static final List<Class<?>> NEVER_REPLACED =
            List.of(Error.class, InterruptedException.class, CancellationException.class);
    private static final Set<Class<?>> WRAPPERS = Set.of(CompletionException.class, ExecutionException.class);
    private static final Set<String> CALLERS_MISTAKES =
            Set.of("java.lang.IllegalArgumentException", "org.springframework.security.access.AccessDeniedException");

    private final List<ProtectedMethod> methods;
    private final ApplicationBeans beans;
    private final Set<Method> fitting = new HashSet<>();
    private final Set<Method> reached = new HashSet<>();
    private final Map<Method, Finding> unreached = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    private FallbackCheck(List<ProtectedMethod> methods, ApplicationBeans beans) {
        this.methods = methods;
        this.beans = beans;
    }

    /** These are the annotated methods of one bean. They may share overloads, of which each needs only one user. */
    static List<Finding> in(List<ProtectedMethod> methods, ApplicationBeans beans) {
        List<ProtectedMethod> withFallback =
                methods.stream().filter(method -> !method.fallback().isEmpty()).toList();
        FallbackCheck check = new FallbackCheck(methods, beans);
        withFallback.forEach(check::examine);
        withFallback.forEach(check::findUnfitting);
        check.unreached.keySet().removeAll(check.reached);
        check.findings.addAll(check.unreached.values());
        return check.findings;
    }

    private void examine(ProtectedMethod method) {
        FallbackResolver.overloads(method.signature(), method.fallback()).forEach((overload, failure) -> {
            fitting.add(overload);
            Finding obstacle = method.has(FallbackPolicy.DEGRADABLE) ? obstacle(method, overload, failure) : null;
            if (obstacle == null) {
                reached.add(overload);
            } else {
                unreached.putIfAbsent(overload, obstacle);
            }
            methods.stream()
                    .filter(other -> other.method().equals(overload)
                            && !other.pipeline().policies().isEmpty())
                    .forEach(other -> findings.add(other.finding(
                            "not-proxied",
                            "As the fallback of " + method.pipeline().place()
                                    + " it is called on the bean itself, so none of its policies apply.",
                            "Let the fallback call a method of another bean, and put the policies there.")));
        });
    }

    private @Nullable Finding obstacle(ProtectedMethod method, Method overload, Class<?> failure) {
        Settings settings = method.pipeline().settings();
        for (Setting<List<Class<?>>> passing : List.of(FallbackPolicy.DEGRADE_EXCEPT, DependencySettings.IGNORE)) {
            boolean applies =
                    passing != DependencySettings.IGNORE || !ResilienceException.class.isAssignableFrom(failure);
            // A list may name every exception, and Ballast's own would still come to a fallback that takes them all.
            if (applies
                    && isAmong(failure, settings.get(passing))
                    && !failure.isAssignableFrom(ResilienceException.class)) {
                return finding(
                        method,
                        overload,
                        "It takes a " + failure.getName() + ", which " + settings.describe(passing) + " lets pass.",
                        "Remove this overload, or narrow that list.");
            }
        }
        if (WRAPPERS.contains(failure)) {
            return finding(
                    method,
                    overload,
                    "It takes a " + failure.getName()
                            + ", which is removed from a failure before an overload is chosen.",
                    "Take the type of its cause.");
        }
        boolean mayBeClassified = failure != CancellationException.class
                && CancellationException.class.isAssignableFrom(failure)
                && !beans.classifiersOf(method).isEmpty();
        if (isAmong(failure, NEVER_REPLACED) && !mayBeClassified) {
            return finding(
                    method,
                    overload,
                    "It takes a " + failure.getName() + ", but no Error, interrupt or cancellation is replaced.",
                    "Remove it. For a time limit, take TimeLimitException.");
        }
        if (CALLERS_MISTAKES.contains(failure.getName())
                && beans.classifiersOf(method).isEmpty()) {
            return finding(
                    method,
                    overload,
                    "It takes a " + failure.getName() + ", which counts as the caller's mistake and is not replaced.",
                    "Catch it in the method, or give it another kind in a FailureClassifier.");
        }
        return null;
    }

    /** Another overload fits, or the application would not have started. One that the class calls is a helper. */
    private void findUnfitting(ProtectedMethod method) {
        for (Method overload : FallbackResolver.named(method.type(), method.fallback())) {
            Class<?>[] parameters = overload.getParameterTypes();
            if (!fitting.contains(overload)
                    && parameters.length > 0
                    && Throwable.class.isAssignableFrom(parameters[parameters.length - 1])
                    && overload.getDeclaringClass() == method.method().getDeclaringClass()
                    && !ClassFiles.mayCall(method.type(), Set.of(MethodBody.signatureOf(overload)))) {
                unreached.putIfAbsent(
                        overload,
                        finding(
                                method,
                                overload,
                                "Its parameters fit no method that names it as a fallback.",
                                "Give it all the parameters of "
                                        + method.pipeline().place() + " or none, and then the failure."));
            }
        }
    }

    private static boolean isAmong(Class<?> failure, List<Class<?>> types) {
        return types.stream().anyMatch(type -> type.isAssignableFrom(failure));
    }

    private static Finding finding(ProtectedMethod method, Method overload, String problem, String fix) {
        return new Finding(
                CODE, method.dependency(), new MethodSignature(overload, method.type()).place(), problem, fix);
    }
}
