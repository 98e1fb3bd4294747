package com.acme;

import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.springframework.resilience.retry.MethodRetryPredicate;

/** An application's predicate, for Resilience4j and for Spring 7. */
public class IsBusy implements Predicate<Throwable>, MethodRetryPredicate {

    @Override
    public boolean test(Throwable failure) {
        return "busy".equals(failure.getMessage());
    }

    @Override
    public boolean shouldRetry(Method method, Throwable failure) {
        return test(failure);
    }
}
