package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.spring.internal.method.adapter.MethodSignature;
import dev.ballast.resilience.spring.internal.method.exchange.ExchangeWatcher;
import dev.ballast.resilience.spring.internal.method.exchange.HandlerAnswers;
import dev.ballast.resilience.spring.internal.method.exchange.RequestHandlers;
import dev.ballast.resilience.spring.internal.method.key.KeyExpression;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.context.ApplicationContext;

/** Makes an attempt by running the proxy's remaining advice, and then the method. */
final class InvocationTarget implements CallTarget<MethodInvocation> {

    private final int parameters;
    private final Map<Policy, KeyExpression> keys;
    private final @Nullable KeyExpression staleKey;
    private final AtomicBoolean adviceFollows;
    private final @Nullable ExchangeWatcher exchange;
    private final @Nullable HandlerAnswers answers;
    private final boolean returnsResponse;
    private final boolean givesValue;
    private final DirectInvoker direct = new DirectInvoker();

    InvocationTarget(
            MethodSignature method,
            Map<Policy, KeyExpression> keys,
            AtomicBoolean adviceFollows,
            ApplicationContext application) {
        parameters = method.parameterCount();
        givesValue = method.givesValue();
        this.keys = keys;
        staleKey = keys.get(StalePolicy.STALE);
        this.adviceFollows = adviceFollows;
        exchange = ExchangeWatcher.of(method);
        boolean handler = RequestHandlers.handlesHttp(method);
        answers = handler ? new HandlerAnswers(method.owner(), application) : null;
        returnsResponse = handler && method.method().getReturnType() != void.class;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        if (exchange != null) {
            exchange.beforeAttempt(invocation);
        }
        // An invocation remembers how far it has come, so a second attempt on it would skip the advice that follows.
        return adviceFollows.get()
                ? ((ProxyMethodInvocation) invocation).invocableClone().proceed()
                : direct.invoke(invocation);
    }

    @Override
    public boolean repeatable(MethodInvocation invocation) {
        try {
            return !SingleUseValues.among(invocation.getArguments())
                    && (exchange == null || !exchange.used(invocation));
        } catch (ConcurrentModificationException changing) {
            return false;
        }
    }

    @Override
    public boolean mayOverlap(MethodInvocation invocation) {
        return exchange == null || !exchange.needsExclusiveUse(invocation);
    }

    @Override
    public boolean replaceable(MethodInvocation invocation) {
        return exchange == null || !exchange.written(invocation);
    }

    @Override
    public void replaced(MethodInvocation invocation) {
        if (exchange != null && returnsResponse) {
            exchange.releaseUnusedOutput(invocation);
        }
    }

    @Override
    public Verdict review(Object outcome, Verdict verdict) {
        return answers == null ? verdict : answers.review(outcome, verdict);
    }

    @Override
    public boolean nullIsAResult(MethodInvocation invocation) {
        return givesValue;
    }

    @Override
    public @Nullable Object[] staleKey(MethodInvocation invocation) {
        return staleKey == null
                ? Arrays.copyOf(invocation.getArguments(), parameters)
                : new @Nullable Object[] {staleKey.of(invocation)};
    }

    @Override
    public @Nullable Object receiver(MethodInvocation invocation) {
        return invocation.getThis();
    }

    @Override
    public boolean hasKeyFor(Policy policy) {
        return keys.containsKey(policy);
    }

    @Override
    public @Nullable Object key(Policy policy, MethodInvocation invocation) {
        KeyExpression key = keys.get(policy);
        return key == null ? null : key.of(invocation);
    }
}
