package dev.ballast.resilience.manual.properties;

import java.util.Map;
import java.util.TreeMap;

/** Shows that one row of the reference takes effect: the same experiment has one result without it, and another with it. */
final class Check {
    /** The row's name. */
    final String row;
    /** A string, or a list of strings. */
    final Object value;
    /** Settings of its dependency that hold with and without the one under test. */
    final Map<String, Object> given = new TreeMap<>();

    String key;
    Group group = Group.COMMON;
    Class<?> service;
    boolean repeated;
    Experiment<?> experiment;
    Object without;
    Object with;

    interface Experiment<T> {
        T run(Subject subject) throws Exception;
    }

    private Check(String row, Object value) {
        this.row = row;
        this.key = row;
        this.value = value;
    }

    /** Of a setting of a dependency. */
    static Check setting(String name, Object value, Class<?> service) {
        return new Check(name, value).on(service);
    }

    /** Of a property of the application. */
    static Check property(String name, Object value) {
        return new Check(name, value);
    }

    Check on(Class<?> bean) {
        service = bean;
        return this;
    }

    /** For a row that is a map: the entry to set. */
    Check entry(String name) {
        key = row + "." + name;
        return this;
    }

    Check given(String setting, String text) {
        given.put(setting, text);
        return this;
    }

    Check in(Group other) {
        group = other;
        return this;
    }

    /** For an experiment that depends on other threads. It is repeated until it has its result. */
    Check eventually() {
        repeated = true;
        return this;
    }

    <T> Check changes(Experiment<T> observed, T from, T to) {
        experiment = observed;
        without = from;
        with = to;
        return this;
    }

    boolean isSetting() {
        return !row.startsWith("resilience.");
    }

    /** The name of its bean. */
    String dependency() {
        return row.replace("resilience.", "").replace('.', '-') + "-service";
    }
}
