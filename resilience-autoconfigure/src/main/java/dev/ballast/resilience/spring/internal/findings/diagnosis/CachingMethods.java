package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/** Knows the methods whose results Spring's caches keep, reduced or not. */
record CachingMethods(CacheOperationSource operations) {

    private static final Pattern NULL_CHECK = Pattern.compile("#result(==|eq)null|null(==|eq)#result");

    /**
     * An {@code unless} that does more than look for null is trusted to leave out what is reduced.
     *
     * @param absent whether the reduced result is null or an empty {@code Optional}, for which that look is enough
     */
    boolean keepsReduced(Class<?> type, Method method, boolean absent) {
        Collection<CacheOperation> declared = operations.getCacheOperations(method, type);
        return declared != null && declared.stream().anyMatch(operation -> keepsReduced(operation, absent));
    }

    private static boolean keepsReduced(CacheOperation operation, boolean absent) {
        if (operation instanceof CacheableOperation cacheable) {
            return letsThrough(cacheable.getUnless(), absent);
        }
        return operation instanceof CachePutOperation put && letsThrough(put.getUnless(), absent);
    }

    private static boolean letsThrough(@Nullable String unless, boolean absent) {
        return unless == null
                || unless.isBlank()
                || (!absent && NULL_CHECK.matcher(unless.replace(" ", "")).matches());
    }

    static Finding finding(Class<?> type, Method caching, @Nullable String dependency, String source) {
        return new Finding(
                Finding.CACHES_FALLBACK,
                dependency,
                MethodSignature.placeOf(type, caching),
                "Its cache keeps an answer that " + source
                        + " has reduced, and serves it as complete after the recovery.",
                "Cache with @ServeStale(freshFor = ..., ifError = ...), which keeps nothing degraded, or leave such answers out with 'unless'.");
    }
}
