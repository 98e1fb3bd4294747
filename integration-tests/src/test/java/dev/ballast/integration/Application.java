package dev.ballast.integration;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The application that the scenarios share. It finds their components, entities and repositories by scanning. */
@SpringBootApplication
public class Application {}
