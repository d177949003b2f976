/** A mistake in what the user gave us. Its message says where, and what would be right. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(problem: string, where?: { file: string; line?: number | undefined }) {
    super(where ? `${where.file}${where.line ? `:${where.line}` : ""}: ${problem}` : problem);
  }
}
