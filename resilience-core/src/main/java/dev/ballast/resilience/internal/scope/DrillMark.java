package dev.ballast.resilience.internal.scope;

/** What a request carries if it has shown the token of a marked drill. All requests of one drill carry the same. */
public interface DrillMark {}
