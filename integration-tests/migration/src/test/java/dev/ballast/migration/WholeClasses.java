package dev.ballast.migration;

import dev.ballast.migration.harness.Http;
import dev.ballast.migration.harness.Outcome;
import dev.ballast.migration.harness.Side;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.web.client.RestClient;

/** Runs the classes that a guide shows before and after the move. */
final class WholeClasses {

    private WholeClasses() {}

    /** Makes a bean of the client in that side's application, and calls it once while its server answers 503. */
    @SuppressWarnings("unchecked") // The proxy is a subclass.
    static <T> String callInAnOutage(
            Side side, BiFunction<RestClient.Builder, String, T> constructor, Function<T, String> method) {
        T client = constructor.apply(
                side.bean(RestClient.Builder.class), side.bean(Http.class).urlOf(503));
        T bean = (T) side.context().getAutowireCapableBeanFactory().initializeBean(client, "stockClient");
        Outcome call = side.calledBy(() -> method.apply(bean)).call();
        return call.result() + " after " + call.millis() + " ms";
    }
}
