/** An instance of a subclass of `Base` with the given `execute`. */
export function hookOf(Base, execute, { priority = 50, ...members } = {}) {
  class TestHook extends Base {
    get priority() {
      return priority;
    }
    execute(event) {
      return execute(event);
    }
  }
  return Object.assign(new TestHook(), members);
}
