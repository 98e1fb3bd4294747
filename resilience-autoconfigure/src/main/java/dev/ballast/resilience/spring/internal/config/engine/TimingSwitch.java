package dev.ballast.resilience.spring.internal.config.engine;

import java.util.List;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.IgnoreErrorsBindHandler;
import org.springframework.core.env.Environment;

/** Whether attempts are timed. That follows Boot's switches for the meter, which the endpoint's latency shares. */
final class TimingSwitch {

    private TimingSwitch() {}

    /** As in Boot, the most specific switch wins. */
    static boolean isOn(Environment environment) {
        Binder properties = Binder.get(environment);
        for (String name : List.of("resilience.attempts", "resilience", "all")) {
            // A value that is no switch is for Boot to refuse.
            BindResult<Boolean> on = properties.bind(
                    "management.metrics.enable." + name, Bindable.of(Boolean.class), new IgnoreErrorsBindHandler());
            if (on.isBound()) {
                return on.get();
            }
        }
        return true;
    }
}
