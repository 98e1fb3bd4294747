package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.CallListener;
import dev.ballast.resilience.internal.scope.CallScope;
import dev.ballast.resilience.internal.scope.CallSite;
import dev.ballast.resilience.internal.scope.Degradation;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.time.Nanos;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.util.ReflectionUtils;

/**
 * Looks for a caching method on the stack of a degradation. That finds what class files do not show: guards, notes by the
 * application, lazy beans and long chains. A look is dear, so each reason gets at most one a second.
 */
final class CachedFallbackWatch implements CallListener {

    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final int MAX_REASONS = 256;

    private final CachingMethods caches;
    private final Engine engine;
    private final Set<Object> withoutResult;

    /** The return types of the methods whose only reduced answer is null or an empty Optional. */
    private final Map<Object, Class<?>> absentResults = new HashMap<>();

    private final Map<String, Long> lastLook = new ConcurrentHashMap<>();

    CachedFallbackWatch(CachingMethods caches, Engine engine, List<ProtectedMethod> methods) {
        this.caches = caches;
        this.engine = engine;
        withoutResult = methods.stream()
                .filter(method -> method.method().getReturnType() == void.class)
                .map(method -> method.pipeline().site().identity())
                .collect(Collectors.toUnmodifiableSet());
        methods.stream()
                .filter(AbsentFallback::isAllOf)
                .forEach(method -> absentResults.put(
                        method.pipeline().site().identity(), method.method().getReturnType()));
    }

    @Override
    public void degraded(Degradation degradation) {
        // Another service may give many reasons.
        if (!isDue(degradation.downstream() ? degradation.dependency() + "/" : degradation.reason())) {
            return;
        }
        CallSite source = siteOf(degradation);
        if (source != null && withoutResult.contains(source.identity())) {
            return;
        }
        for (StackWalker.StackFrame frame : STACK.walk(CachedFallbackWatch::calledByCaches)) {
            Method method = ReflectionUtils.findMethod(
                    frame.getDeclaringClass(),
                    frame.getMethodName(),
                    frame.getMethodType().parameterArray());
            if (method != null
                    && caches.keepsReduced(
                            frame.getDeclaringClass(),
                            method,
                            !degradation.downstream() && passesOnAbsent(method, source))) {
                engine.findings()
                        .report(CachingMethods.finding(
                                frame.getDeclaringClass(),
                                method,
                                degradation.dependency(),
                                degradation.downstream() ? "another service" : "a fallback, stale value or note"));
            }
        }
    }

    private boolean isDue(String reason) {
        long now = engine.platform().clock().nanoTime();
        Long last = lastLook.get(reason);
        return last == null
                ? lastLook.size() < MAX_REASONS && lastLook.putIfAbsent(reason, now) == null
                : now - last >= Nanos.SECOND && lastLook.replace(reason, last, now);
    }

    private boolean passesOnAbsent(Method caching, @Nullable CallSite source) {
        return source != null && absentResults.get(source.identity()) == caching.getReturnType();
    }

    /** Null for a note by the application. */
    private static @Nullable CallSite siteOf(Degradation degradation) {
        Scope scope = Scope.current();
        CallScope call = scope == null ? null : scope.call();
        return degradation.dependency() != null && call != null ? call.site() : null;
    }

    /** For each cache interceptor on the stack, the bean's method that it has called. */
    private static List<StackWalker.StackFrame> calledByCaches(Stream<StackWalker.StackFrame> innermostFirst) {
        List<StackWalker.StackFrame> found = new ArrayList<>();
        StackWalker.StackFrame target = null;
        StackWalker.StackFrame previous = null;
        for (StackWalker.StackFrame frame : innermostFirst.toList()) {
            if (frame.getDeclaringClass() == AopUtils.class) {
                // Spring calls the bean from here, and reflection's frames are hidden.
                target = previous;
            } else if (frame.getDeclaringClass() == CacheInterceptor.class && target != null) {
                found.add(target);
                target = null;
            }
            previous = frame;
        }
        return found;
    }
}
