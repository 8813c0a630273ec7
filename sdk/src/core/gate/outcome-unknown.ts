/**
 * Thrown by a skill that can't tell whether its effect happened, as when a request went out and no answer
 * came. The action ends as `in_doubt` rather than `failed`, so that nobody tries it again unchecked.
 */
export class OutcomeUnknown extends Error {
  override readonly name = "OutcomeUnknown";
}
