package dev.ballast.resilience.internal.scope;

import dev.ballast.resilience.internal.proof.Meaning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one call may have changed elsewhere, over all its attempts. It tracks up to 1,024 keys. */
public final class Effects {

    static final int MAX_KEYS = 1024;

    private final KeyBook keys = new KeyBook();
    private final Map<String, Keyed> keyed = new LinkedHashMap<>();
    private int unkeyed;

    /** Whether anything may have happened. */
    public synchronized boolean any() {
        return unkeyed > 0 || keyed.values().stream().anyMatch(Keyed::possible);
    }

    /** Whether something may have happened that no key protects from happening twice. */
    public synchronized boolean anyUnkeyed() {
        return unkeyed > 0 || (keys.overflowed() && any());
    }

    /** Whether some request is still without a definite answer. */
    public synchronized boolean anyOpen() {
        return anyUnkeyed() || keyed.values().stream().anyMatch(state -> state.open > 0);
    }

    /** Whether a server said that it is still working on one of the keys. */
    public synchronized boolean inProgress() {
        return keyed.values().stream().anyMatch(state -> state.inProgress);
    }

    public synchronized List<String> possibleKeys() {
        return keyed.entrySet().stream()
                .filter(entry -> entry.getValue().possible())
                .map(Map.Entry::getKey)
                .toList();
    }

    KeyBook keys() {
        return keys;
    }

    synchronized void begun(@Nullable String key) {
        if (key == null || (keyed.size() >= MAX_KEYS && !keyed.containsKey(key))) {
            unkeyed++;
        } else {
            keyed.computeIfAbsent(key, unused -> new Keyed()).open++;
        }
    }

    synchronized void answered(@Nullable String key, Meaning answer) {
        Keyed state = key == null ? null : keyed.get(key);
        if (state != null) {
            state.answered(answer);
        } else if (answer == Meaning.REFUSED || answer == Meaning.DECLINED) {
            unkeyed--;
        }
    }

    private static final class Keyed {
        int open;
        boolean done;
        boolean inProgress;

        boolean possible() {
            return done || open > 0;
        }

        void answered(Meaning answer) {
            inProgress = answer == Meaning.IN_PROGRESS || (answer == Meaning.CONFLICT && open > 1);
            done |= answer == Meaning.DONE;
            if (answer == Meaning.REFUSED) {
                open = Math.max(0, open - 1);
            } else if (!inProgress && answer != Meaning.UNCLEAR) {
                open = 0;
            }
        }
    }
}
