package dev.ballast.resilience.spring.internal.config.properties;

import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;

/** Compares names as relaxed binding does, and finds what a misspelt one meant. */
public final class RelaxedNames {
    private RelaxedNames() {}

    /** Only the letters and digits, in lower case: equal for {@code payment-api}, {@code paymentApi} and {@code PAYMENT_API}. */
    public static String uniform(String name) {
        StringBuilder uniform = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            if (Character.isLetterOrDigit(name.charAt(i))) {
                uniform.append(Character.toLowerCase(name.charAt(i)));
            }
        }
        return uniform.toString();
    }

    /** The candidate that the fewest edits lead to; the first of several. */
    public static Optional<String> nearest(String name, Collection<String> candidates) {
        String wanted = uniform(name);
        String best = null;
        int fewest = Integer.MAX_VALUE;
        for (String candidate : candidates) {
            int edits = edits(wanted, uniform(candidate));
            if (edits < fewest) {
                best = candidate;
                fewest = edits;
            }
        }
        return Optional.ofNullable(best);
    }

    /**
     * Whether a slip of the hand could turn one into the other: a letter too few, too many or wrong, or two swapped.
     * Names that differ only in digits, or in their last letter, are more likely siblings.
     */
    public static boolean isSlip(String name, String other) {
        String one = uniform(name).replaceAll("\\d", "");
        String two = uniform(other).replaceAll("\\d", "");
        int edits = edits(one, two);
        boolean sameLetters = Arrays.equals(
                one.chars().sorted().toArray(), two.chars().sorted().toArray());
        boolean siblings = one.length() == two.length() && one.regionMatches(0, two, 0, one.length() - 1);
        return !siblings && (edits == 1 || (edits == 2 && sameLetters));
    }

    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
