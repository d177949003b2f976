import * as z from "zod";

/** Every way in which a call is refused, with what the caller should do about it. */
export const ERRORS = {
  ApplicationMasterNotRegisteredException: "Register, start again from responseId 0, and resend every ask.",
  ApplicationAttemptNotFoundException: "This attempt has ended or was replaced. Shut down.",
  InvalidApplicationMasterRequestException: "Register once, and send the responseId of the last reply.",
  InvalidResourceRequestException: "Keep each capability between 0 and the maximum.",
  InvalidLabelResourceRequestException: "Put one label that the queue may use, on the * row only.",
  InvalidResourceBlacklistRequestException: "Do not blacklist *.",
  InvalidContainerReleaseException: "Release only this attempt's containers.",
  InvalidContainerException: "The grant is void and no completion need follow. Release it and ask again.",
  ApplicationNotFoundException: "Check the id, or submit the app again.",
  AccessControlException: "This call is not open to this caller.",
  MalformedMessageException: "Send MessagePack that fits the call's schema.",
  YarnException: "See the message.",
} as const;

export type ErrorName = keyof typeof ERRORS;

export const CallError = z.object({
  name: z.enum(Object.keys(ERRORS) as [ErrorName, ...ErrorName[]]),
  message: z.string(),
});
export type CallError = z.infer<typeof CallError>;

/** Thrown by a call's handler, before it has changed anything, to answer with an error. */
export class Refusal extends Error {
  override readonly name: ErrorName;

  constructor(name: ErrorName, message: string) {
    super(message);
    this.name = name;
  }
}
