package com.acme;

import java.util.function.Predicate;

/** An application's predicate on results. */
public class IsPending implements Predicate<Object> {

    @Override
    public boolean test(Object result) {
        return "pending".equals(result);
    }
}
