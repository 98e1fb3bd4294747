package dev.ballast.resilience.internal.policy.stale;

import dev.ballast.resilience.internal.memory.Footprint;
import dev.ballast.resilience.internal.scope.Caller;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whose answer to which question. The arguments and the partition are the application's objects, which it may change
 * later. So a key keeps the hash code that it was made with, and a table can always drop it. It also keeps a fingerprint
 * of their content, so that an object that is reused for another question does not find the answer to the first.
 */
public final class StaleKey {

    private final List<@Nullable Object> arguments;
    private final Caller caller;
    private final @Nullable Object partition;
    private final @Nullable Object instance;
    private final int argumentsHash;
    private final int hash;

    /** Null if nothing in the key can change. */
    private final @Nullable Footprint original;

    /**
     * Runs the application's {@code hashCode} methods.
     *
     * @param arguments the method's arguments, or the one value of its key; elements may be null, and arrays are lists
     * @param caller {@link Caller#NOBODY} if the value is shared
     * @param instance stands for the object that computed the value, if its bean has more than one
     */
    public StaleKey(
            List<@Nullable Object> arguments, Caller caller, @Nullable Object partition, @Nullable Object instance) {
        this.arguments = arguments;
        this.caller = caller;
        this.partition = partition;
        this.instance = instance;
        argumentsHash = arguments.hashCode();
        hash = ((argumentsHash * 31 + caller.hashCode()) * 31 + Objects.hashCode(partition)) * 31
                + Objects.hashCode(instance);
        original = isConstant(arguments, partition) ? null : footprint(arguments, partition);
    }

    public List<@Nullable Object> arguments() {
        return arguments;
    }

    public Caller caller() {
        return caller;
    }

    public @Nullable Object partition() {
        return partition;
    }

    public @Nullable Object instance() {
        return instance;
    }

    /** As it was when the key was made. */
    int argumentsHash() {
        return argumentsHash;
    }

    boolean hasChanged() {
        return original != null
                && original.fingerprint() != footprint(arguments, partition).fingerprint();
    }

    /** Whether the key has these arguments, or may have had them before it changed. */
    boolean mayBeFor(List<@Nullable Object> wanted, int wantedHash) {
        return argumentsHash == wantedHash && (arguments.equals(wanted) || hasChanged());
    }

    @Nullable
    Class<?> partOfOneRequest() {
        return original == null ? null : original.ofOneRequest();
    }

    /** Every stored answer asks for this, so the usual key of texts and numbers is not walked. */
    long bytes() {
        if (original != null) {
            return Footprint.ofValue(new Object[] {arguments, partition, caller}, Long.MAX_VALUE)
                    .bytes();
        }
        long bytes = Footprint.bytesOfConstant(partition)
                + Footprint.bytesOfConstant(caller.principal())
                + Footprint.bytesOfConstant(caller.realm())
                + Footprint.bytesOfConstant(caller.visit());
        for (int i = 0; i < arguments.size(); i++) {
            bytes += Footprint.bytesOfConstant(arguments.get(i));
        }
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof StaleKey key
                        && hash == key.hash
                        && arguments.equals(key.arguments)
                        && caller.equals(key.caller)
                        && Objects.equals(partition, key.partition)
                        && Objects.equals(instance, key.instance)
                        && wasEqualTo(key));
    }

    /** Equal objects may differ in fields that their {@code equals} ignores. Then it counts only if neither has changed. */
    private boolean wasEqualTo(StaleKey other) {
        boolean alike =
                original != null && other.original != null && original.fingerprint() == other.original.fingerprint();
        return alike || !(hasChanged() || other.hasChanged());
    }

    @Override
    public int hashCode() {
        return hash;
    }

    private static boolean isConstant(List<@Nullable Object> arguments, @Nullable Object partition) {
        for (int i = 0; i < arguments.size(); i++) {
            if (!Footprint.isConstant(arguments.get(i))) {
                return false;
            }
        }
        return Footprint.isConstant(partition);
    }

    private static Footprint footprint(List<@Nullable Object> arguments, @Nullable Object partition) {
        return Footprint.ofKey(new Object[] {arguments, partition});
    }
}
