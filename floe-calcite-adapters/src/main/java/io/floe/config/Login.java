package io.floe.config;

/** A user and a password, which never prints. */
public record Login(String user, String password) {
  @Override
  public String toString() {
    return user;
  }
}
