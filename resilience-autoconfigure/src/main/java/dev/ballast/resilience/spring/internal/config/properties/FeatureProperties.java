package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.ledger.observation.Finding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Finds properties of the application that tune something which it does not use. */
public final class FeatureProperties {

    private static final String SHEDDING = "resilience.shedding.";
    private static final String EJECTION = "resilience.outlier-ejection.";
    private static final String IDEMPOTENCY = "resilience.idempotency.";
    private static final String LOAD_BALANCER = "org.springframework.cloud.loadbalancer.annotation.LoadBalancerClients";

    private final WrittenKeys keys;
    private final Environment environment;
    private final Map<String, Finding> found = new LinkedHashMap<>();

    private FeatureProperties(WrittenKeys keys, Environment environment) {
        this.keys = keys;
        this.environment = environment;
    }

    /** A feature that is switched off in so many words is a choice, and its properties are not reported. */
    public static List<Finding> ignored(
            PropertySettings settings, Environment environment, @Nullable ClassLoader loader) {
        FeatureProperties search = new FeatureProperties(settings.keys(), environment);
        search.requireSwitch(
                SHEDDING, "observe", "max-concurrent", "max-queue-age", "priority-header", "trusted-callers");
        search.requireSwitch(EJECTION, "failures", "duration", "max-duration");
        search.checkPriorityHeader();
        search.checkIdempotencyStore();
        search.checkStaleStore();
        if (search.isOn(EJECTION + "enabled") && !ClassUtils.isPresent(LOAD_BALANCER, loader)) {
            search.report(
                    EJECTION + "enabled",
                    "Spring Cloud LoadBalancer is not on the class path",
                    "Add spring-cloud-starter-loadbalancer");
        }
        return List.copyOf(search.found.values());
    }

    private void requireSwitch(String feature, String... properties) {
        if (value(feature + "enabled").isEmpty()) {
            for (String property : properties) {
                report(feature + property, "the feature is off by default", "Set " + feature + "enabled=true");
            }
        }
    }

    private void checkPriorityHeader() {
        if (isOn(SHEDDING + "enabled") && keys.find(SHEDDING + "trusted-callers") == null) {
            report(
                    SHEDDING + "priority-header",
                    "no caller is trusted to send it",
                    "List them in " + SHEDDING + "trusted-callers");
        }
    }

    private void checkIdempotencyStore() {
        String store = value(IDEMPOTENCY + "store");
        if (!store.equals("jdbc")) {
            requireStore("jdbc", "create-table");
        }
        if (!store.isEmpty() && !store.equals("memory")) {
            requireStore("memory", "max-entries", "max-size");
        }
    }

    /** A profile may choose another store than the one that the main file tunes. */
    private void requireStore(String store, String... properties) {
        WrittenKeys.Key chosen = keys.find(IDEMPOTENCY + "store");
        for (String property : properties) {
            WrittenKeys.Key key = keys.find(IDEMPOTENCY + store + "." + property);
            if (key != null && (chosen == null || chosen.source() == key.source())) {
                report(key.name(), "records are kept in another store", "Set " + IDEMPOTENCY + "store=" + store);
            }
        }
    }

    private void checkStaleStore() {
        if (keys.all().stream()
                .noneMatch(key -> RelaxedNames.uniform(key.name()).endsWith("stalestore"))) {
            for (String property : List.of("namespace", "timeout")) {
                report(
                        "resilience.stale-store." + property,
                        "all stale values are kept in memory",
                        "Set stale.store=redis for a dependency");
            }
        }
    }

    private boolean isOn(String property) {
        return Set.of("true", "on", "yes", "1").contains(value(property));
    }

    private String value(String property) {
        WrittenKeys.Key key = keys.find(property);
        return key == null
                ? ""
                : environment.resolvePlaceholders(key.text()).strip().toLowerCase(Locale.ROOT);
    }

    private void report(String property, String cause, String fix) {
        WrittenKeys.Key key = keys.find(property);
        if (key != null && !key.text().isEmpty()) {
            found.put(
                    key.name(),
                    new Finding(
                            "setting-ignored",
                            null,
                            key.name(),
                            "It is ignored: " + cause + ".",
                            fix + ", or remove this property."));
        }
    }
}
