package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.List;

/**
 * The one meaning of "optional", for shedding, drills, the criticality table and the test kit.
 *
 * <p>A method is optional if its fallback answers when the call is not made, and its dependency is not declared
 * critical. A dependency is optional if all its methods are. Declaring it optional does not make it so. A fallback that
 * translates is never relied on to answer.
 *
 * <p>Whether a fallback answers is judged from its declaration at first, and then by what it did with the latest rejection.
 */
public final class Optionality {

    private final boolean declaredCritical;
    private volatile boolean asDeclared;
    private volatile boolean answersRejections;

    Optionality(Settings settings) {
        declaredCritical = DependencySettings.isDeclared(settings, "critical");
    }

    /** For all the methods of one dependency. */
    public static boolean ofDependency(List<Pipeline<?>> methods) {
        return !methods.isEmpty()
                && methods.stream().allMatch(method -> method.optionality().optional());
    }

    public boolean optional() {
        return !declaredCritical && answersRejections;
    }

    /** Whether a fallback answers when the call is not made, whatever the declared criticality. */
    public boolean answersRejections() {
        return answersRejections;
    }

    /** Says what the fallback's declaration promises. A method without one answers nothing. */
    public void declare(boolean answers) {
        asDeclared = answers;
        answersRejections = answers;
    }

    /** Says what the fallback has just done with a rejection. Returns whether that is news. */
    public boolean observe(boolean answered) {
        // Nearly every call of an outage comes here, so it writes only on a change.
        boolean changed = answersRejections != answered;
        if (changed) {
            answersRejections = answered;
        }
        return changed;
    }

    /** Keeps what was observed under earlier settings, unless the declaration now promises something else. */
    void inherit(Optionality earlier) {
        if (asDeclared == earlier.asDeclared) {
            answersRejections = earlier.answersRejections;
        }
    }

    /** Forgets what was observed. */
    public void reset() {
        answersRejections = asDeclared;
    }
}
