package dev.ballast.resilience.spring.internal.data.stalestore;

import static dev.ballast.resilience.spring.internal.data.digest.ValueDigest.describe;
import static dev.ballast.resilience.spring.internal.data.digest.ValueDigest.digest;

import dev.ballast.resilience.internal.policy.stale.StaleKey;
import dev.ballast.resilience.internal.scope.Caller;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names records by a digest that is alike in every process. Changing it changes the stored format. */
final class RedisKeyNames {
    private final String prefix;

    RedisKeyNames(String namespace, String id, Type valueType) {
        prefix = "ballast:stale:"
                + digest("method", List.of(namespace, id, valueType.getTypeName()))
                        .substring(0, 32) + ":";
    }

    String ofAll() {
        return prefix + "all";
    }

    String ofArguments(List<@Nullable Object> arguments) {
        return prefix + describe(arguments);
    }

    String of(StaleKey key) {
        Caller caller = key.caller();
        String byName = byName(key);
        return caller.realm() == null && caller.visit() == null
                ? byName
                : prefix + digest("finer", List.of(byName, describe(caller.realm()), describe(caller.visit())));
    }

    /** The name that version 0.1.0 uses, which knows nothing of a caller but the name of its principal. */
    String byName(StaleKey key) {
        return prefix
                + digest(
                        "caller",
                        List.of(
                                describe(key.arguments()),
                                describe(key.caller().principal()),
                                describe(key.partition())));
    }

    /** The name of a marker: the value under {@code byName} belongs to a principal that has no realm. */
    String ofOwnerMark(String byName) {
        return prefix + digest("without realm", List.of(byName));
    }
}
