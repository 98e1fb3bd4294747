package dev.ballast.resilience.spring.internal.actuate.event;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.context.event.GenericApplicationListenerAdapter;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.ResolvableType;

/**
 * Whether a context or its parents have a listener for one type of event. In doubt they do: before the first review, and
 * whenever their number of listeners has changed since the latest.
 */
final class Audience {
    private static final int UNKNOWN = -1;
    /** It takes every event, and passes on those of sessions and logins to Spring Security's own listeners. */
    private static final String SECURITY_RELAY = "org.springframework.security.context.DelegatingApplicationListener";

    private final ApplicationContext context;
    private final ResolvableType eventType;
    /** How many listeners there were when none of them wanted the event. */
    private volatile int emptyAt = UNKNOWN;
    /** Only the reviewing thread uses it. */
    private int reviewedAt = UNKNOWN;

    Audience(ApplicationContext context, Class<?> payload) {
        this.context = context;
        eventType = ResolvableType.forClassWithGenerics(PayloadApplicationEvent.class, payload);
    }

    /** It takes no lock and allocates nothing. */
    boolean mayExist() {
        int known = emptyAt;
        return known == UNKNOWN || known != listeners();
    }

    /** Looks again if listeners have come or gone. It may block. */
    void review() {
        int count = listeners();
        if (count == UNKNOWN || count == reviewedAt) {
            return;
        }
        try {
            emptyAt = contexts().stream().anyMatch(this::hasListener) ? UNKNOWN : count;
        } catch (RuntimeException changingOrClosed) {
            emptyAt = UNKNOWN;
        }
        reviewedAt = count;
    }

    private int listeners() {
        int count = 0;
        for (ApplicationContext each = context; each != null; each = each.getParent()) {
            if (!(each instanceof AbstractApplicationContext known)) {
                return UNKNOWN;
            }
            count += known.getApplicationListeners().size();
        }
        return count;
    }

    private List<AbstractApplicationContext> contexts() {
        List<AbstractApplicationContext> all = new ArrayList<>();
        for (ApplicationContext each = context;
                each instanceof AbstractApplicationContext known;
                each = known.getParent()) {
            all.add(known);
        }
        return all;
    }

    private boolean hasListener(AbstractApplicationContext in) {
        // A lazy or scoped listener is known only by its name.
        return in.getApplicationListeners().stream().anyMatch(this::wantsEvent)
                || Stream.of(in.getBeanNamesForType(ApplicationListener.class, true, false))
                        .filter(name -> !in.getBeanFactory().containsSingleton(name)
                                || in.getBeanFactory().isFactoryBean(name))
                        .map(name -> ResolvableType.forClass(in.getType(name, false)))
                        .map(type -> type.as(ApplicationListener.class).getGeneric())
                        .anyMatch(wanted -> wanted.toClass().isAssignableFrom(PayloadApplicationEvent.class));
    }

    private boolean wantsEvent(ApplicationListener<?> listener) {
        if (listener.getClass().getName().equals(SECURITY_RELAY)) {
            return false;
        }
        return (listener instanceof GenericApplicationListener generic
                        ? generic
                        : new GenericApplicationListenerAdapter(listener))
                .supportsEventType(eventType);
    }
}
